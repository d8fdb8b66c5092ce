title: Vue on Vite's dev server
extends: vue-vite
install_route: dev-server
start: vite --host 127.0.0.1 --port $PORT --strictPort
hot_edit: src/components/PageFrame.vue
