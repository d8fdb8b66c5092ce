title: Send a query, change it and send it again, and look a field up in the docs
window: wide
steps:
  - wait_for: app-query-editor .cm-content
  - click: {role: button, name: Send Request}
  - wait_for: {text: '"Middlemarch"'}
  - click: app-query-editor .cm-content
  - press: Control+a
  - type: "{ books { author } }"
  - click: {role: button, name: Send Request}
  - wait_for: {text: '"Jane Austen"'}
  - click: {role: button, name: Docs}
  - click: app-doc-viewer .no-link-link
  - wait_for: {text: Every book on the shelf.}
