name: posthog-iframe-leak-fixed
packages:
  "posthog-js": "1.379.1"
entry: posthog-iframe-leak.js
collector:
  path: /collect
