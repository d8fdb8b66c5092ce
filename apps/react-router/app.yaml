title: React Router 8, framework mode
versions: [react-router, react]
build: npm run build
start: node build/server/index.js
output: [build, package.json]
server_rendered: true
entry: app/entry.client.tsx
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: app/layers
files:
  app/base.css: ../base.css
  app/api.ts: ../api.ts
  app/failure.ts: ../next-app/src/failure.ts
  app/layer.ts: ../next-app/src/layer.ts
  app/outbox.ts: ../next-app/src/outbox.ts
  app/views/Catalogue.tsx: ../next-app/src/views/Catalogue.tsx
  app/views/Counter.tsx: ../next-app/src/views/Counter.tsx
  app/views/Details.tsx: ../next-app/src/views/Details.tsx
  app/views/Notes.tsx: ../next-app/src/views/Notes.tsx
  app/views/Page.tsx: ../next-app/src/views/Page.tsx
  app/views/Panels.tsx: ../next-app/src/views/Panels.tsx
  app/views/TextField.tsx: ../next-app/src/views/TextField.tsx
  app/views/Todos.tsx: ../next-app/src/views/Todos.tsx
