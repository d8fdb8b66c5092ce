name: eruda-canvas-style-bad
packages:
  "eruda": "2.5.0"
entry: eruda-canvas-style.js
collector:
  path: /collect
