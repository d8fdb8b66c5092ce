# yaml-language-server: $schema=../../schemas/app.schema.json
# Rename this folder to use it: a name that starts with _ is not read. The folder's name is the app's.
# An app needs at least one scenario; see scenarios/_example.yaml.

# The app's folder, relative to this file. It is copied for each build and never changed.
source: .
build: npm run build
# The built folder. For an app with a server, replace this with `start: node server.js`, which listens on $PORT.
static: dist
# The client's entry module, or an HTML file. The subject is imported first in it.
entry: src/main.js
# Matches once the page takes input.
ready: "#app button"
# What is compared with the control.
root: "#app"
