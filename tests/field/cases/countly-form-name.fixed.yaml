name: countly-form-name-fixed
packages:
  "countly-sdk-web": "20.11.0"
entry: countly-form-name.js
collector:
  path: /collect
