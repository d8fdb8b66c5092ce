title: Sign in
window: wide
steps:
  - {type: ada, into: {label: Enter your username}}
  - {type: made-up-password, into: {label: Enter password}}
  - click: {role: button, name: Sign in}
  - wait_for: {role: heading, name: Field notes}
