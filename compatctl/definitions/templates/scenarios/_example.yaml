# yaml-language-server: $schema=../schemas/scenario.schema.json
# Rename this file to use it: a name that starts with _ is not read. The file's name is the scenario's.
title: Add an item

# Where it runs: on the apps named here, or with `view: NAME` on every layer that offers the view.
apps: [plain-html]
url: /fetch/create

# The backend: its data, and what each call does after a seeded latency in milliseconds.
state:
  items: [{id: "1", name: Anvil}]
routes:
  items: {request: GET /api/items, do: get, data: items}
  createItem: {request: POST /api/items, do: append, data: items, latency: [100, 300]}

# Selectors are CSS. Quote those that start with # or [.
steps:
  - {type: Cup, into: "[data-testid=name]"}
  - click: "[data-testid=create]"

# Optional. Without an oracle, the controls say what is right.
screen:
  items: "[data-testid=item]"
oracle:
  right: {screen: {items: [Anvil, Cup]}}
