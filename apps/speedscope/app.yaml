title: speedscope 1.25.0
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . speedscope@1.25.0
  target: node_modules/speedscope/dist/release
  allow_writes: true
  flow: [main.yaml]
