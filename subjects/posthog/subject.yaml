name: posthog
packages:
  posthog-js: "1.455.2"
entry: init.js
collector:
  path: /collect
  replies:
    /collect/array/compat/config: project.json
    /collect/flags/: project.json
warm_up_ms: 600
active_when: {replaces: [fetch, XMLHttpRequest.prototype.open], collector_hit: true}
# What init.js turns on needs a document.
unsupported: [worker]
