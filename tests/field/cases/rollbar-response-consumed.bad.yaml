name: rollbar-response-consumed-bad
packages:
  "rollbar": "2.17.0"
entry: rollbar.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
