title: Step through a recorded test, see the page before and after an action, read its console and filter its actions
window: wide
steps:
  - wait_for: {text: Thank you for your order}
  - click: {role: tab, name: Before}
  - click: {text: Navigate}
  - wait_for: {text: Loading the shop}
  - press: ArrowDown
  - wait_for: {text: The basket is empty}
  - click: {role: tab, name: After}
  - wait_for: {text: One teapot in the basket}
  - click: {role: tab, name: Console 4}
  - wait_for: {text: "shop: One teapot in the basket"}
  - {type: SPRING, into: {role: searchbox, name: Filter actions}}
  - click: {role: treeitem, nth: 1}
  - wait_for: {text: The coupon takes off 10%}
