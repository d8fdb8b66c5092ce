title: Choose a region and a price, add an order and import a file
window: wide
steps:
  - wait_for: {text: North earned 120 at a price of 2}
  - click: "[data-testid=stSelectbox] input"
  - click: {role: option, name: South}
  - wait_for: {text: South earned 96 at a price of 2}
  - {drag: ":has(> [data-testid=stSliderThumbValue])", to: {css: "[data-testid=stSlider]", at: [0.5, 0.7]}}
  - wait_for: {text: South earned 240 at a price of 5}
  - click: {role: tab, name: Orders}
  - {type: Ada, into: {label: Customer}}
  - click: {role: button, name: Add order}
  - wait_for: {text: 3 boxes for Ada by post}
  - click: {role: tab, name: Import}
  - {upload: visits.csv, into: "input[type=file]"}
  - wait_for: {text: visits.csv has 3 lines}
