name: mixpanel-bfcache-bad
packages:
  "mixpanel-browser": "2.41.0"
entry: mixpanel-bfcache.js
collector:
  path: /collect
