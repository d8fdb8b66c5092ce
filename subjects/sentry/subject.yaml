name: sentry
packages:
  "@sentry/browser": "11.27.0"
entry: init.js
collector: {path: /collect}
warm_up_ms: 200
active_when: {replaces: [fetch, XMLHttpRequest.prototype.open], collector_hit: true}
# What init.js turns on needs a document.
unsupported: [worker]
