name: newrelic-ws-not-native-bad
packages:
  "@newrelic/browser-agent": "1.282.0"
entry: newrelic.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
