title: Two panels at once
view: panels
graphql: api.graphql
state:
  panels: [{id: left, text: Harbour weather}, {id: right, text: Ferry times}]
routes:
  panel:
    request: GET /api/panels/{id}
    do: find
    data: panels
    latency: [80, 600]
    race: {every_ms: 0, calls: [{id: left}, {id: right}]}
steps:
  - click: "[data-testid=load-panels]"
screen:
  left: "[data-testid=panel-left]"
  right: "[data-testid=panel-right]"
oracle:
  right: {screen: {left: [Harbour weather], right: [Ferry times]}}
