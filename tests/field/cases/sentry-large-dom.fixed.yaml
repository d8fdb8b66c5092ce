name: sentry-large-dom-fixed
packages:
  "@sentry/browser": "7.54.0"
entry: sentry-large-dom.js
collector:
  path: /collect
warm_up_ms: 600
