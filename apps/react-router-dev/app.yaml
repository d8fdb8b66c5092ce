title: React Router's dev server
extends: react-router
install_route: dev-server
start: react-router dev --host 127.0.0.1 --port $PORT --strictPort
hot_edit: app/views/Page.tsx
