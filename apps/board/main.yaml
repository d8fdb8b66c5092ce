title: Add a task, drag it to another column, and open its page
window: wide
steps:
  - wait_for: {role: heading, name: To do (2)}
  - click: {role: button, name: New task}
  - {type: Water the beans, into: {label: Title}}
  - {type: Twice a week., into: {label: Notes}}
  - click: {role: button, name: Add}
  - wait_for: {role: link, name: Water the beans}
  - {drag: {role: button, name: Move Water the beans}, to: {role: region, name: Doing, at: [0.9, 0.5]}}
  - wait_for: {role: heading, name: Doing (2)}
  - click: {role: link, name: Water the beans}
  - wait_for: {text: Twice a week.}
  - reload: true
  - wait_for: {text: "Column: Doing"}
