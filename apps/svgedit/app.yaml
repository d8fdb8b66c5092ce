title: SVG-Edit 7.4.2
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . svgedit@7.4.2
  target: node_modules/svgedit/dist/editor
  allow_writes: true
  flow: [main.yaml]
