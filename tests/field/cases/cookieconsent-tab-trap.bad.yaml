name: cookieconsent-tab-trap-bad
packages:
  "vanilla-cookieconsent": "3.0.0-rc.16"
entry: cookieconsent-tab-trap.js
collector:
  path: /collect
