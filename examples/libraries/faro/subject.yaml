name: faro
packages:
  "@grafana/faro-web-sdk": "2.13.0"
entry: init.js
collector: {path: /collect}
warm_up_ms: 600
active_when: {collector_hit: true}
