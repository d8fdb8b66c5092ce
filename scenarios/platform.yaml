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
check_titles:
  global-members*: a global
  native-constructor:*: a constructor
  other-constructors*: a constructor
  class-*: extending one of the browser's classes, or instanceof with it,
  globals-writable*: a global
  fetch-wrapped-again*: wrapping fetch after the library
  xhr-wrapped-again*: wrapping XMLHttpRequest.open after the library
  for-in*: a for-in loop over an object
  built-ins*: a built-in object
  polyfills*: a built-in object
  timeout-*: setTimeout
  interval*: setInterval
  animation-frame*: requestAnimationFrame
  idle-callback*: requestIdleCallback
  error-*: an uncaught error
  promise-unhandled*: an unhandled rejection
  promise-*: a promise
  listener-frozen*: a frozen event listener
  listener-*: an event listener
  click*: a click
  submit*: sending a form
  image-error*: an image that fails to load
  storage-*: storing something
  message-*: postMessage
  console-*: logging to the console
  dom-*: changing the page
  performance-*: a performance mark
  history-*-same-*: adding a history entry for the same address
  history-*: changing the history
check_changes:
  global-members*: inspection
  native-constructor:*: inspection
  other-constructors*: inspection
  globals-writable*: inspection
  built-ins*: inspection
check_code:
  # The checks wait for a connection, which a plain page does not have.
  class-WebSocket*: |
    class Own extends WebSocket {}
    console.log(new WebSocket("ws://" + location.host) instanceof WebSocket, new Own("ws://" + location.host) instanceof Own);
  class-EventSource*: |
    class Own extends EventSource {}
    console.log(new EventSource("/events") instanceof EventSource, new Own("/events") instanceof Own);
steps:
  - run_checks: checks/globals.js
  - run_checks: checks/scheduling.js
  - run_checks: checks/listeners.js
  - run_checks: checks/interactions.js
  - run_checks: checks/page.js
  - run_checks: checks/history.js
