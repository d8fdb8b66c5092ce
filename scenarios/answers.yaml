title: Every kind of answer and failure
view: lab
clock: real
files:
  - checks/lab.js
  - checks/fetch-answers.js
  - checks/xhr-answers.js
edge_checks:
  - "fetch-failure-message*"
  - "fetch-rejects-bad-*"
  - "fetch-rejects-get-with-body*"
  - "response-identity*"
  - "xhr-unsent*"
steps:
  - run_checks: checks/fetch-answers.js
  - run_checks: checks/xhr-answers.js
