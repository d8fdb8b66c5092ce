title: Sign in
window: wide
steps:
  - {type: ada, into: {label: "Username:"}}
  - {type: made-up-password, into: {label: "Password:"}}
  - click: {role: button, name: Log in}
  - wait_for: {role: heading, name: Site administration}
