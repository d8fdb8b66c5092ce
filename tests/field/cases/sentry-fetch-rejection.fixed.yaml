name: sentry-fetch-rejection-fixed
packages:
  "@sentry/browser": "8.23.0"
entry: sentry-tracing.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
