name: zone-element-frozen-callback-bad
packages:
  "zone.js": "0.11.5"
entry: zone-element-frozen-callback.js
collector:
  path: /collect
