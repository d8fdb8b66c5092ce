name: sentry-cors-headers-fixed
packages:
  "@sentry/browser": "7.17.2"
  "@sentry/tracing": "7.17.2"
entry: sentry-7.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
