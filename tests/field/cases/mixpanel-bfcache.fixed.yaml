name: mixpanel-bfcache-fixed
packages:
  "mixpanel-browser": "2.42.0"
entry: mixpanel-bfcache.js
collector:
  path: /collect
