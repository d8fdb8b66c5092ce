title: Vite 5.0
extends: bundler-esbuild
versions: [vite-5]
build: node node_modules/vite-5/bin/vite.js build
