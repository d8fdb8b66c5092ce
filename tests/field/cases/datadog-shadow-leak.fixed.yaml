name: datadog-shadow-leak-fixed
packages:
  "@datadog/browser-rum": "4.50.1"
entry: datadog-shadow-leak.js
collector:
  path: /collect
warm_up_ms: 600
