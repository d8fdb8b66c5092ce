title: Add a task with a priority and a length, and import more from a file
window: wide
steps:
  - {type: Paint the fence, into: {label: Task}}
  - click: .q-select
  - click: {role: option, name: High}
  - {drag: .q-slider__thumb, to: .q-slider__track}
  - click: {role: button, name: Add}
  - wait_for: {role: cell, name: Paint the fence}
  - wait_for: {role: cell, name: High}
  - click: {role: tab, name: Import}
  - {upload: tasks.txt, into: "input[type=file]"}
  - wait_for: {text: 3 tasks take 15 hours}
  - click: {role: tab, name: Tasks}
  - wait_for: {role: cell, name: Post the letter}
