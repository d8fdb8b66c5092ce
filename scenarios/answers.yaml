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
check_titles:
  response-read-*: reading a fetch's answer
  response-redirect*: a redirected fetch
  response-empty-*: a fetch with an empty answer
  response-*: the answer of a fetch
  fetch-*: a fetch that cannot succeed
  xhr-events-*: listening to an XMLHttpRequest
  xhr-handler*: a handler of an XMLHttpRequest
  xhr-*: the answer of an XMLHttpRequest
check_changes:
  fetch-failure-message*: error
  response-identity*: inspection
steps:
  - run_checks: checks/fetch-answers.js
  - run_checks: checks/xhr-answers.js
