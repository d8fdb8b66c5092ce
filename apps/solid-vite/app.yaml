title: Solid 1.9, Vite 8
versions: [solid-js, "@solidjs/router", vite]
build: npm run build
static: dist
entry: src/main.tsx
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files: {src/base.css: ../base.css, src/api.ts: ../api.ts}
