name: sentry-stream-cancel-bad
packages:
  "@sentry/browser": "8.34.0"
entry: sentry-tracing.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
