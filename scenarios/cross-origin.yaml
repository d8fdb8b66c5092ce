title: A second origin with a strict CORS allow-list
view: lab
clock: real
files:
  - checks/lab.js
  - checks/cross-origin.js
steps:
  - run_checks: checks/cross-origin.js
