title: esbuild
install_route: bundler
versions: [esbuild]
build: esbuild src/main.js --bundle --minify --format=esm --outfile=dist/main.js && cp index.html dist
static: dist
entry: src/main.js
root: "#app"
ready: main[data-ready]
files:
  plain/src/dom.js: ../plain-html/src/dom.js
  plain/src/views.js: ../plain-html/src/views.js
  plain/src/layer.d.ts: ../plain-html/src/layer.d.ts
  plain/layers/fetch/index.js: ../../layers/plain-html/fetch/index.js
