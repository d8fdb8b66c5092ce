title: Add a transaction, find it in the journal and see the new balance
window: wide
steps:
  - click: {role: link, name: Journal}
  - wait_for: {text: Landlord}
  - click: a[href="#add-transaction"]
  # The first "Account" is the filter in the header. In this order no field is covered by the last one's suggestions.
  - {type: Bakery, into: {label: Payee}}
  - {type: 4.20 EUR, into: {label: Amount}}
  - {type: "Assets:Bank", into: {label: Account, nth: 3}}
  - {type: "Expenses:Food", into: {label: Account, nth: 2}}
  - click: {role: button, name: Save}
  - wait_for: {text: Bakery}
  - click: {role: link, name: Trial Balance}
  - wait_for: {text: "27.70"}
