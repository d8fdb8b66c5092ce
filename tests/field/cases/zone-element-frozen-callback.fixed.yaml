name: zone-element-frozen-callback-fixed
packages:
  "zone.js": "0.11.6"
entry: zone-element-frozen-callback.js
collector:
  path: /collect
