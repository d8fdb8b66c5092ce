name: eruda-ws-binary-fixed
packages:
  "eruda": "3.2.3"
entry: eruda.js
active_when: {replaces: [XMLHttpRequest.prototype.open]}
