name: sentry-listener-twice-fixed
packages:
  "@sentry/browser": "9.24.0"
entry: sentry-listener-twice.js
collector:
  path: /collect
