title: The same write five times, on purpose
view: counter
graphql: api.graphql
state:
  counter: 0
routes:
  counter: {request: GET /api/counter, do: get, data: counter}
  increment:
    request: POST /api/counter/increment
    do: increment
    data: counter
    latency: [150, 500]
    race: {every_ms: 180, calls: [{}, {}, {}, {}, {}]}
steps:
  - {click: "[data-testid=increment]", times: 5, every_ms: 180, after_ms: 150}
screen:
  counter: "[data-testid=counter]"
oracle:
  right: {screen: {counter: ["5"]}, server: {counter: 5}}
