title: Open a notebook, run a cell and save it
window: wide
steps:
  - double_click: {text: sums.ipynb}
  - wait_for: .jp-MarkdownCell h1
  - wait_for: {text: Python 3 (ipykernel) | Idle}
  - {type: 1234 * 5, into: .jp-CodeCell .cm-content}
  - press: Shift+Enter
  - wait_for: {text: "6170"}
  - wait_for: .lm-TabBar-tab.jp-mod-dirty
  - press: Control+s
  - wait_for: .lm-TabBar-tab.jp-mod-current:not(.jp-mod-dirty)
