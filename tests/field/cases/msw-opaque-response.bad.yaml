name: msw-opaque-response-bad
packages:
  "msw": "0.25.0"
entry: msw-opaque-response.js
collector:
  path: /collect
public:
  /mockServiceWorker.js: node_modules/msw/lib/esm/mockServiceWorker.js
