title: Write a page with bold text, publish it and read it on the site
window: wide
steps:
  - goto: /admin/pages/3/
  - click: {role: link, name: Add child page}
  - {type: Kingfishers, into: "#id_title"}
  - {type: "One flew past, ", into: .public-DraftEditor-content}
  - press: Control+b
  - type: very fast
  - wait_for: .public-DraftEditor-content span[style*=bold]
  - click: {role: button, name: More actions}
  - click: {role: button, name: Publish}
  - click: {role: link, name: View live}
  - wait_for: {role: heading, name: Kingfishers}
  - wait_for: {text: "One flew past, very fast"}
  - wait_for: article b
