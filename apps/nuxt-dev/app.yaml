title: Nuxt's dev server
extends: nuxt
install_route: dev-server
start: nuxt dev --host 127.0.0.1 --port $PORT --no-fork
hot_edit: app/components/PageFrame.vue
