title: Angular 22, zoneless
versions: ["@angular/core", "@angular/ssr"]
build: npm run build
start: node dist/server/server.mjs
output: [dist]
env: {NG_CLI_ANALYTICS: "false"}
server_rendered: true
entry: src/main.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files: {src/base.css: ../base.css}
