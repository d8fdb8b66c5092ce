title: Astro 7, React islands
versions: [astro, "@astrojs/node", react]
build: npm run build
start: node dist/server/entry.mjs
output: [dist]
env: {ASTRO_TELEMETRY_DISABLED: "1"}
server_rendered: true
entry: src/client.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: src/layers
files:
  src/base.css: ../base.css
  src/api.ts: ../api.ts
  src/views/index.ts: ../react-router/app/views/index.ts
  src/failure.ts: ../next-app/src/failure.ts
  src/layer.ts: ../next-app/src/layer.ts
  src/outbox.ts: ../next-app/src/outbox.ts
  src/views/Catalogue.tsx: ../next-app/src/views/Catalogue.tsx
  src/views/Counter.tsx: ../next-app/src/views/Counter.tsx
  src/views/Details.tsx: ../next-app/src/views/Details.tsx
  src/views/Notes.tsx: ../next-app/src/views/Notes.tsx
  src/views/Page.tsx: ../next-app/src/views/Page.tsx
  src/views/Panels.tsx: ../next-app/src/views/Panels.tsx
  src/views/TextField.tsx: ../next-app/src/views/TextField.tsx
  src/views/Todos.tsx: ../next-app/src/views/Todos.tsx
