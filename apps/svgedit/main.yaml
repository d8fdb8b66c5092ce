title: Draw a rectangle, add a text, and find both again after a reload
window: wide
steps:
  - click: {role: button, name: OK}
  - click: "#tools_rect"
  - {drag: {css: "#workarea", at: [0.3, 0.25]}, to: {css: "#workarea", at: [0.5, 0.5]}}
  - wait_for: "#svgcontent rect"
  - click: "#tool_text"
  - click: {css: "#workarea", at: [0.6, 0.7]}
  - type: Hello
  - wait_for: {text: Hello}
  - click: "#tool_select"
  - reload: true
  - wait_for: "#svgcontent rect"
  - wait_for: {text: Hello}
