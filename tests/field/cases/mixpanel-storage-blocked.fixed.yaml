name: mixpanel-storage-blocked-fixed
packages:
  "mixpanel-browser": "2.79.0"
entry: mixpanel-storage-blocked.js
collector:
  path: /collect
