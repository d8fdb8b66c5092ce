title: Starting in the pages that real sites have
view: lab
apps: [plain-html]
clock: real
files:
  - checks/lab.js
  - checks/conditions.js
  - checks/condition-page.js
steps:
  - run_checks: checks/conditions.js
