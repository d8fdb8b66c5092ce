title: Polling and fan-out
view: details
graphql: api.graphql
state:
  tick: 0
  details:
    - {id: "1", text: Oak}
    - {id: "2", text: Elm}
    - {id: "3", text: Ash}
    - {id: "4", text: Fir}
    - {id: "5", text: Yew}
    - {id: "6", text: Lime}
routes:
  detail: {request: "GET /api/details/{id}", do: find, data: details, latency: [50, 400]}
  status: {request: GET /api/status, do: increment, data: tick, limit: 8, poll: true, latency: [20, 120]}
  statusStream:
    request: GET /api/status/stream
    do: increment
    data: tick
    limit: 8
    latency: [20, 120]
    stream: {every_ms: 250, times: 8}
steps:
  - click: "[data-testid=watch]"
  - {click: "[data-testid=open-1]", after_ms: 90}
  - {click: "[data-testid=open-2]", after_ms: 90}
  - {click: "[data-testid=open-3]", after_ms: 90}
  - {click: "[data-testid=open-4]", after_ms: 90}
  - {click: "[data-testid=open-5]", after_ms: 90}
  - {click: "[data-testid=open-6]", after_ms: 90}
screen:
  details: "[data-testid=detail]"
  tick: "[data-testid=tick]"
oracle:
  right: {screen: {details: [Oak, Elm, Ash, Fir, Yew, Lime], tick: ["8"]}}
