name: zone-listener-options-bad
packages:
  "zone.js": "0.16.2"
entry: zone-listener-options.js
collector:
  path: /collect
