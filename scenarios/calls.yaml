title: Every way to call fetch, XMLHttpRequest and sendBeacon
view: lab
clock: real
files:
  - checks/lab.js
  - checks/fetch-calls.js
  - checks/xhr-calls.js
  - checks/addresses.js
steps:
  - run_checks: checks/fetch-calls.js
  - run_checks: checks/xhr-calls.js
  - run_checks: checks/addresses.js
