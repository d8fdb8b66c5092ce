name: sentry-worker-document-bad
packages:
  "@sentry/browser": "6.13.0"
entry: sentry-worker-document.js
collector:
  path: /collect
