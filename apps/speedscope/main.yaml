title: Open a profile, pick a frame in the flame graph, zoom to it and search the table of functions
window: wide
steps:
  - {upload: profile.txt, into: "input[type=file]"}
  - wait_for: {css: canvas, nth: 3}
  - click: {css: canvas, nth: 3, at: [0.85, 0.105]}
  - wait_for: {text: compress}
  - double_click: {css: canvas, nth: 3, at: [0.05, 0.105]}
  - click: {css: canvas, nth: 3, at: [0.7, 0.105]}
  - wait_for: {text: measureGlyphs}
  - press: "3"
  - wait_for: {text: writeFile}
  - press: Control+f
  - type: File
  - wait_for: {text: "?/2"}
