name: rollbar-response-consumed-fixed
packages:
  "rollbar": "2.18.0"
entry: rollbar.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
