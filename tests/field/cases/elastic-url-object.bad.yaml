name: elastic-url-object-bad
packages:
  "@elastic/apm-rum": "5.13.0"
overrides:
  "@elastic/apm-rum-core": "5.18.0"
entry: elastic.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
