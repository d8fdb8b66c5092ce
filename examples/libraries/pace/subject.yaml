name: pace
packages:
  pace-js: "1.2.4"
entry: init.js
active_when: {replaces: [XMLHttpRequest]}
