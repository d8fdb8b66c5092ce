name: countly-form-name-bad
packages:
  "countly-sdk-web": "20.4.0"
entry: countly-form-name.js
collector:
  path: /collect
