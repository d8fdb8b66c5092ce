title: Clean traffic
view: browse
boot: true
graphql: api.graphql
state:
  cities: [{id: "1", name: Tacoma}, {id: "2", name: Toledo}, {id: "3", name: Topeka}, {id: "4", name: Salem}]
  items: [{id: "1", name: Anvil}, {id: "2", name: Broom}]
routes:
  search: {request: GET /api/search, do: search, data: cities, latency: [20, 80]}
  items: {request: GET /api/items, do: get, data: items, latency: [20, 80]}
  createItem: {request: POST /api/items, do: append, data: items, status: 201, latency: [20, 80]}
steps:
  - wait_for: "[data-testid=item]"
  - {type: top, into: "[data-testid=query]", every_ms: 250}
  - {type: Cup, into: "[data-testid=name]", after_ms: 250}
  - click: "[data-testid=create]"
screen:
  results: "[data-testid=result]"
  items: "[data-testid=item]"
oracle:
  right:
    screen: {results: [Topeka], items: [Anvil, Broom, Cup]}
    server:
      items: [{id: "1", name: Anvil}, {id: "2", name: Broom}, {id: "3", name: Cup}]
