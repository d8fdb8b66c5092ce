title: Next.js's dev server
extends: next-app
install_route: dev-server
start: next dev --hostname 127.0.0.1 --port $PORT
hot_edit: src/views/Page.tsx
