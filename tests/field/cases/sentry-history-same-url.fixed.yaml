name: sentry-history-same-url-fixed
packages:
  "@sentry/browser": "9.5.0"
entry: sentry-plain.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
