title: webpack 5
extends: bundler-esbuild
versions: [webpack]
build: webpack --mode production --entry ./src/main.js --output-path dist && cp index.html dist
