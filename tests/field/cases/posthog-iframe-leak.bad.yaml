name: posthog-iframe-leak-bad
packages:
  "posthog-js": "1.379.0"
entry: posthog-iframe-leak.js
collector:
  path: /collect
