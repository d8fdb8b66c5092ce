name: cookieconsent-tab-trap-fixed
packages:
  "vanilla-cookieconsent": "3.0.0-rc.17"
entry: cookieconsent-tab-trap.js
collector:
  path: /collect
