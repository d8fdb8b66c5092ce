name: mixpanel-storage-blocked-bad
packages:
  "mixpanel-browser": "2.71.0"
entry: mixpanel-storage-blocked.js
collector:
  path: /collect
