title: Astro's dev server
extends: astro
install_route: dev-server
start: astro dev --host 127.0.0.1 --port $PORT
hot_edit: src/views/Page.tsx
varying_attributes: [client-render-time, server-render-time, uid]
