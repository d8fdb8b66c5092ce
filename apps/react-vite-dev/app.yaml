title: React on Vite's dev server
extends: react-vite
install_route: dev-server
start: vite --host 127.0.0.1 --port $PORT --strictPort
hot_edit: src/App.tsx
