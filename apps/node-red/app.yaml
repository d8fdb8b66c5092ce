title: Node-RED 4.1.18
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . node-red@4.1.18
  fill: cp flows.json settings.cjs "$DATA"
  start: node-red --userDir "$DATA" --settings "$DATA/settings.cjs" "$DATA/flows.json"
  target: http://localhost:19406/
  allow_writes: true
  flow: [main.yaml]
