title: A second origin with a strict CORS allow-list
view: lab
clock: real
files:
  - checks/lab.js
  - checks/cross-origin.js
check_titles:
  cors-xhr-*: an XMLHttpRequest to another origin
  cors-refuses-*: a request that another origin does not allow
  cors-*: a request to another origin
steps:
  - run_checks: checks/cross-origin.js
