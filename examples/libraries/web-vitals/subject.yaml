name: web-vitals
packages:
  web-vitals: "6.2.3"
entry: init.js
collector: {path: /collect}
active_when: {collector_hit: true}
