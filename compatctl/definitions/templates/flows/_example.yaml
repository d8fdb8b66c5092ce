# yaml-language-server: $schema=../schemas/flow.schema.json
# For `compatctl check TARGET --flow FILE`.
steps:
  - {type: Buy milk, into: {label: A note}}
  - click: {role: button, name: Add}
  - wait_for: {text: Buy milk}
