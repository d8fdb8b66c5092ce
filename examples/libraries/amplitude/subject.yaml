name: amplitude
packages:
  "@amplitude/analytics-browser": "2.52.0"
entry: init.js
collector:
  path: /collect
  replies: {/collect/events: accepted.json}
warm_up_ms: 1500
active_when: {collector_hit: true}
