name: sentry-cors-headers-bad
packages:
  "@sentry/browser": "7.17.1"
  "@sentry/tracing": "7.17.1"
entry: sentry-7.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
