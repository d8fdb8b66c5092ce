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
check_titles:
  fetch-init-request*: a fetch whose options are a Request
  fetch-init-inherited*: a fetch whose options are inherited
  fetch-init-frozen*: a fetch with frozen options
  fetch-init-*: a fetch with empty or unusual options
  fetch-input-url*: a fetch of a URL object
  fetch-input-request*: a fetch of a Request
  fetch-headers-map*: a fetch whose headers are a Map
  fetch-headers-iterator*: a fetch whose headers are an iterator
  fetch-headers-*: a fetch with headers
  fetch-from-frame-*: a fetch with an object made in another frame
  fetch-*form-data*: a fetch with FormData
  fetch-*stream*: a fetch with a stream as its body
  fetch-body-*: a fetch with a body
  fetch-options-request*: a fetch of a Request that has options
  fetch-*request*: a fetch of a Request
  fetch-abort-*: an aborted fetch
  fetch-credentials-*: a fetch with the option `credentials`
  fetch-*: a fetch
  xhr-input-url*: an XMLHttpRequest to a URL object
  xhr-*body*: an XMLHttpRequest with a body
  xhr-header*: an XMLHttpRequest with headers
  xhr-*: an XMLHttpRequest
  beacon-*: a beacon
  address-*: a request to a relative or oddly escaped address
  cookie-*: a request from a page with an oddly escaped cookie
check_changes:
  fetch-keeps-*: arguments
  "*.referrer": referrer
  fetch-referrer-policy*: referrer
  fetch-options-*: options
  fetch-credentials-*: options
  fetch-methods*: method
  "*-sent-*": repeats
  "*.closed": connection
steps:
  - run_checks: checks/fetch-calls.js
  - run_checks: checks/xhr-calls.js
  - run_checks: checks/addresses.js
