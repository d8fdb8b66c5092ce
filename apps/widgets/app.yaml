title: Emotion, CodeMirror, Chart.js and Sortable
versions: ["@emotion/css", "@codemirror/view", chart.js, sortablejs]
build: npm run build
static: dist
entry: src/main.ts
root: "#app"
ready: main[data-ready]
