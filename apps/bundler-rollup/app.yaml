title: Rollup
extends: bundler-esbuild
versions: [rollup]
build: node node_modules/rollup/dist/bin/rollup --config && cp index.html dist
