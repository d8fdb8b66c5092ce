title: Sign in
window: wide
steps:
  - {type: made-up-token, into: "#password_input"}
  - click: "#login_submit"
  - wait_for: "body:not(:has(#jupyterlab-splash)) .jp-Launcher"
