name: sentry-large-dom-bad
packages:
  "@sentry/browser": "7.37.0"
entry: sentry-large-dom.js
collector:
  path: /collect
warm_up_ms: 600
