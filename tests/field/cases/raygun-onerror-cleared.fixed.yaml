name: raygun-onerror-cleared-fixed
packages:
  "raygun4js": "2.5.3"
entry: raygun-onerror-cleared.js
collector:
  path: /collect
