title: Filter a table, add a row with a form and run a query
window: wide
steps:
  - click: {role: link, name: trees}
  - {select: species, into: "select[name=_filter_column]"}
  - {type: Oak, into: "input[name=_filter_value]"}
  - click: {role: button, name: Apply}
  - wait_for: {role: heading, name: 3 rows where species = "Oak" sorted by id}
  - click: {role: link, name: park}
  - click: {role: link, name: Plant a tree}
  - {type: Rowan, into: {label: species}}
  - click: {role: button, name: Run SQL}
  - click: {role: link, name: park}
  - click: .CodeMirror
  - press: Control+a
  - type: select upper(species) from trees order by id desc
  - press: Shift+Enter
  - wait_for: {role: cell, name: ROWAN}
