name: sentry-listener-twice-bad
packages:
  "@sentry/browser": "9.23.0"
entry: sentry-listener-twice.js
collector:
  path: /collect
