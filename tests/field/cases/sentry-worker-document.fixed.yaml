name: sentry-worker-document-fixed
packages:
  "@sentry/browser": "6.13.2"
entry: sentry-worker-document.js
collector:
  path: /collect
