title: Nuxt 4
versions: [nuxt, vue]
build: npm run build
start: node .output/server/index.mjs
output: [.output]
env: {NUXT_TELEMETRY_DISABLED: "1"}
server_rendered: true
entry: app/plugins/first.client.ts
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: app/layers
files:
  app/base.css: ../base.css
  app/api.ts: ../api.ts
  app/failure.ts: ../vue-vite/src/failure.ts
  app/layer.ts: ../vue-vite/src/layer.ts
  app/components/CreateForm.vue: ../vue-vite/src/components/CreateForm.vue
  app/components/NameList.vue: ../vue-vite/src/components/NameList.vue
  app/components/SearchField.vue: ../vue-vite/src/components/SearchField.vue
  app/views/BrowseView.vue: ../vue-vite/src/views/BrowseView.vue
  app/views/CounterView.vue: ../vue-vite/src/views/CounterView.vue
  app/views/CreateView.vue: ../vue-vite/src/views/CreateView.vue
  app/views/DetailsView.vue: ../vue-vite/src/views/DetailsView.vue
  app/views/NotesView.vue: ../vue-vite/src/views/NotesView.vue
  app/views/PanelsView.vue: ../vue-vite/src/views/PanelsView.vue
  app/views/SearchView.vue: ../vue-vite/src/views/SearchView.vue
  app/views/TodosView.vue: ../vue-vite/src/views/TodosView.vue
