name: hotkeys
packages:
  hotkeys-js: "4.1.2"
entry: init.js
