title: Plain HTML, no framework
versions: []
static: .
entry: index.html
url: /{layer}/{view}
root: "#app"
ready: main[data-ready]
layers_dir: layers
files: {base.css: ../base.css}
