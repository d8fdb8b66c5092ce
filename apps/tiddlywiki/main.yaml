title: Follow a link, write a note, and find it by search after a reload
window: wide
steps:
  - click: {role: link, name: Tomatoes}
  - wait_for: {text: Sow indoors in March.}
  - click: {role: button, name: new tiddler}
  - click: input.tc-titlebar
  - press: Control+a
  - type: Radishes
  - {type: Pull them after four weeks., into: {label: Type the text for this tiddler}}
  - click: {role: button, name: Confirm changes to this tiddler}
  - wait_for: {role: heading, name: Radishes}
  - wait_for: body:not(.tc-dirty)
  - reload: true
  - {type: four weeks, into: {role: searchbox}}
  - click: .tc-search-drop-down a[href="#Radishes"]
  - wait_for: {text: Pull them after four weeks.}
