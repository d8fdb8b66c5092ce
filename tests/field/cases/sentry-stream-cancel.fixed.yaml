name: sentry-stream-cancel-fixed
packages:
  "@sentry/browser": "8.35.0"
entry: sentry-tracing.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
