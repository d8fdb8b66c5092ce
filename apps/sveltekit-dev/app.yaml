title: SvelteKit's dev server
extends: sveltekit
install_route: dev-server
start: vite --host 127.0.0.1 --port $PORT --strictPort
hot_edit: "src/routes/[layer]/[view]/[[step]]/+page.svelte"
