title: Read a mail, search for another and delete it
window: wide
steps:
  - click: {text: Welcome to the tea shop}
  - wait_for: {role: heading, name: "Welcome, Ada"}
  - {type: invoice, into: {label: Search emails...}}
  - wait_for: {text: 1 of 3 emails}
  - click: {text: Invoice 1042}
  - wait_for: {text: One teapot comes to 24 euros.}
  - click: {role: button, name: Delete email}
  - wait_for: {text: 0 of 2 emails}
  - reload: true
  - wait_for: {text: 2 emails}
