title: Globals, timers, promises, listeners, storage and history
view: lab
clock: real
files:
  - checks/lab.js
  - checks/echo-worker.js
  - checks/globals.js
  - checks/scheduling.js
  - checks/listeners.js
  - checks/interactions.js
  - checks/page.js
  - checks/history.js
edge_checks:
  - "global-members*"
  - "native-constructor:*"
  - "other-constructors*"
  - "globals-writable*"
  - "for-in*"
  - "built-ins*"
  - "timeout-source-text*"
  - "*-frozen*"
  - "*-bare*"
  - "listener-null*"
  - "listener-without-this*"
  - "history-*-refused*"
steps:
  - run_checks: checks/globals.js
  - run_checks: checks/scheduling.js
  - run_checks: checks/listeners.js
  - run_checks: checks/interactions.js
  - run_checks: checks/page.js
  - run_checks: checks/history.js
