title: Restyle, drag, edit and chart with widely used libraries
apps: [widgets]
state:
  plans: []
routes:
  save: {request: POST /api/plans, do: append, data: plans}
steps:
  - click: "[data-testid=theme]"
  - {drag: "[data-testid=task-ship]", to: "[data-testid=task-write]", every_ms: 120}
  - {type: "draft\nok", into: "[data-testid=editor] [contenteditable]", every_ms: 200, after_ms: 200}
  - {click: "[data-testid=save]", after_ms: 200}
screen:
  tasks: "[data-testid=tasks] li"
  lines: "[data-testid=editor] .cm-line"
  status: "[data-testid=status]"
oracle:
  right: {screen: {tasks: [Ship, Write, Review], lines: [draft, ok], status: [Saved]}}
