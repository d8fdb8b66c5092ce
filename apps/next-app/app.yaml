title: Next.js 16 App Router
versions: [next, react]
build: npm run build
start: node .next/standalone/server.js
output: [.next/standalone]
env:
  NEXT_TELEMETRY_DISABLED: "1"
  HOSTNAME: 127.0.0.1 # Next's server ignores HOST, and would listen on every interface
server_rendered: true
entry: instrumentation-client.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files: {src/base.css: ../base.css, src/api.ts: ../api.ts}
