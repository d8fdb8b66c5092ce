title: Drag a node onto the sheet, wire it up, deploy, and see a message arrive
window: wide
steps:
  - wait_for: "#hello"
  - {drag: '.red-ui-palette-node[data-palette-type="debug"]', to: {css: "#red-ui-workspace-chart", at: [0.6, 0.4]}}
  - wait_for: {text: debug 1}
  - {drag: "#hello .red-ui-flow-port-output", to: .red-ui-flow-port-input}
  - wait_for: .red-ui-flow-link
  - click: "#red-ui-header-button-deploy"
  - wait_for: "#red-ui-header-button-deploy.disabled"
  - click: "#red-ui-tab-debug-link-button"
  - click: "#hello .red-ui-flow-node-button-button"
  - wait_for: {text: '"Hello from the flow"'}
