name: bugsnag
packages:
  "@bugsnag/browser": "9.1.0"
entry: init.js
collector: {path: /collect}
active_when: {collector_hit: true}
