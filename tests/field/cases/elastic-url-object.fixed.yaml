name: elastic-url-object-fixed
packages:
  "@elastic/apm-rum": "5.14.0"
overrides:
  "@elastic/apm-rum-core": "5.19.0"
entry: elastic.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
