name: raygun-onerror-cleared-bad
packages:
  "raygun4js": "2.3.4"
entry: raygun-onerror-cleared.js
collector:
  path: /collect
