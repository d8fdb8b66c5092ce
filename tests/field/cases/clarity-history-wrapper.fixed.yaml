name: clarity-history-wrapper-fixed
packages:
  "clarity-js": "0.6.34"
entry: clarity-history-wrapper.js
collector:
  path: /collect
