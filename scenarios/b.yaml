title: Double submit
view: create
graphql: api.graphql
state:
  items: [{id: "1", name: Anvil}, {id: "2", name: Broom}]
routes:
  items: {request: GET /api/items, do: get, data: items}
  createItem:
    request: POST /api/items
    do: append
    data: items
    status: 201
    latency: [350, 650]
    race: {every_ms: 50, calls: [{name: Cup}, {name: Cup}]}
steps:
  - wait_for: "[data-testid=item]"
  - {type: Cup, into: "[data-testid=name]"}
  - {click: "[data-testid=create]", times: 2, every_ms: 50}
screen:
  items: "[data-testid=item]"
oracle:
  right:
    screen: {items: [Anvil, Broom, Cup]}
    server:
      items: [{id: "1", name: Anvil}, {id: "2", name: Broom}, {id: "3", name: Cup}]
  wrong:
    - screen: {items: [Anvil, Broom, Cup, Cup]}
      server:
        items: [{id: "1", name: Anvil}, {id: "2", name: Broom}, {id: "3", name: Cup}, {id: "4", name: Cup}]
