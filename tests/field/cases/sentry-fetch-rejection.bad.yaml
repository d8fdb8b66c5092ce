name: sentry-fetch-rejection-bad
packages:
  "@sentry/browser": "8.22.0"
entry: sentry-tracing.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
