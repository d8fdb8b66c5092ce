name: eruda-canvas-style-fixed
packages:
  "eruda": "2.6.1"
entry: eruda-canvas-style.js
collector:
  path: /collect
