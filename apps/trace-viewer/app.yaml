title: Playwright Trace Viewer 1.66.1
check:
  install: >-
    npm install --no-save --no-package-lock --no-audit --no-fund --prefix . playwright-core@1.66.1
    && cp -r node_modules/playwright-core/lib/vite/traceViewer/. site
    && $PYTHON write_trace.py site/shop.zip
  start: $PYTHON -m http.server --bind 127.0.0.1 --directory site 19404
  target: http://localhost:19404/?trace=shop.zip
  allow_writes: true
  flow: [main.yaml]
