name: zone-listener-options-fixed
packages:
  "zone.js": "0.16.3"
entry: zone-listener-options.js
collector:
  path: /collect
