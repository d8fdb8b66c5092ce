name: datadog-shadow-leak-bad
packages:
  "@datadog/browser-rum": "4.50.0"
entry: datadog-shadow-leak.js
collector:
  path: /collect
warm_up_ms: 600
