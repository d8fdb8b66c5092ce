name: sentry-history-same-url-bad
packages:
  "@sentry/browser": "9.4.0"
entry: sentry-plain.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
