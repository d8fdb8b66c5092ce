title: What the page lets go of is freed
view: lab
clock: real
files:
  - checks/lab.js
  - checks/retention.js
steps:
  - run_checks: checks/retention.js
