name: datadog
packages:
  "@datadog/browser-rum": "7.19.0"
entry: init.js
collector: {path: /collect}
warm_up_ms: 300
active_when: {replaces: [fetch, XMLHttpRequest.prototype.open], collector_hit: true}
# What init.js turns on needs a document.
unsupported: [worker]
