name: newrelic-ws-not-native-fixed
packages:
  "@newrelic/browser-agent": "1.284.1"
entry: newrelic.js
collector: {path: /collect}
active_when: {replaces: [fetch]}
