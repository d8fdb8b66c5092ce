name: msw-opaque-response-fixed
packages:
  "msw": "0.26.0"
entry: msw-opaque-response.js
collector:
  path: /collect
public:
  /mockServiceWorker.js: node_modules/msw/lib/esm/mockServiceWorker.js
