name: eruda-ws-binary-bad
packages:
  "eruda": "3.2.2"
entry: eruda.js
active_when: {replaces: [XMLHttpRequest.prototype.open]}
