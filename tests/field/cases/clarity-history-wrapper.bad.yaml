name: clarity-history-wrapper-bad
packages:
  "clarity-js": "0.6.22"
entry: clarity-history-wrapper.js
collector:
  path: /collect
