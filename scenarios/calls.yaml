title: Every way to call fetch, XMLHttpRequest and sendBeacon
view: lab
clock: real
files:
  - checks/lab.js
  - checks/fetch-calls.js
  - checks/xhr-calls.js
  - checks/addresses.js
edge_checks:
  - "*-stringable*"
  - "*-subclass*"
  - "fetch-init-null*"
  - "fetch-init-frozen*"
  - "fetch-init-inherited*"
  - "fetch-init-request*"
  - "fetch-headers-map*"
  - "fetch-headers-iterator*"
  - "fetch-headers-no-prototype*"
  - "fetch-headers-undefined*"
  - "fetch-from-frame-*"
  - "fetch-this*"
  - "fetch-body-read-at-call*"
  - "*-too-large*"
  - "xhr-misuse*"
  - "xhr-set-before-open*"
  - "xhr-open-twice*"
  - "xhr-get-ignores-body*"
steps:
  - run_checks: checks/fetch-calls.js
  - run_checks: checks/xhr-calls.js
  - run_checks: checks/addresses.js
