title: A second origin with a strict CORS allow-list
view: lab
clock: real
files:
  - checks/lab.js
  - checks/cross-origin.js
  - checks/resources.js
check_titles:
  cors-xhr-*: an XMLHttpRequest to another origin
  cors-refuses-*: a request that another origin does not allow
  cors-*: a request to another origin
  resource-other-origin-*: loading something from another origin
  resource-*: loading something from the app's origin
steps:
  - run_checks: checks/cross-origin.js
  # A service worker may take a page over only at its next load.
  - reload: true
  - run_checks: checks/resources.js
check_code:
  resource-other-origin-image*: |
    new Image().src = `//127.0.0.1:${location.port}/base.css`;
    await new Promise((done) => setTimeout(done, 500));
