title: Vite 8
extends: bundler-esbuild
versions: [vite]
build: node node_modules/vite/bin/vite.js build
