title: Typeahead, with slower answers for shorter prefixes
view: search
graphql: api.graphql
state:
  cities:
    - {id: "1", name: Salem}
    - {id: "2", name: Sedona}
    - {id: "3", name: Seaside}
    - {id: "4", name: Seaton}
    - {id: "5", name: Seattle}
    - {id: "6", name: Tacoma}
routes:
  search:
    request: GET /api/search
    do: search
    data: cities
    latency: [30, 90]
    cases:
      - {args: {q: s}, latency: [790, 910]}
      - {args: {q: se}, latency: [630, 750]}
      - {args: {q: sea}, latency: [470, 590]}
      - {args: {q: seat}, latency: [310, 430]}
    race: {every_ms: 70, calls: [{q: s}, {q: se}, {q: sea}, {q: seat}, {q: seatt}]}
steps:
  - {type: seatt, into: "[data-testid=query]", every_ms: 70}
screen:
  results: "[data-testid=result]"
oracle:
  right: {screen: {results: [Seattle]}}
  wrong:
    - screen: {results: [Salem, Sedona, Seaside, Seaton, Seattle]}
    - screen: {results: [Sedona, Seaside, Seaton, Seattle]}
    - screen: {results: [Seaside, Seaton, Seattle]}
    - screen: {results: [Seaton, Seattle]}
