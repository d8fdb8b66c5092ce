title: Vue 3, Vite 8
versions: [vue, vue-router, vite]
build: npm run build
static: dist
entry: src/main.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files: {src/base.css: ../base.css, src/api.ts: ../api.ts}
