title: SvelteKit 3, adapter-node
versions: ["@sveltejs/kit", svelte, "@sveltejs/adapter-node"]
build: npm run build
start: node build/index.js
output: [build, package.json]
server_rendered: true
entry: src/hooks.client.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files: {src/base.css: ../base.css}
