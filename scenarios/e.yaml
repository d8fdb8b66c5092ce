title: Offline, then back
view: notes
graphql: api.graphql
state:
  notes: [{id: "1", text: Buy stamps}]
routes:
  notes: {request: GET /api/notes, do: get, data: notes, latency: [40, 120]}
  createNote: {request: POST /api/notes, do: append, data: notes, status: 201, latency: [40, 120]}
steps:
  - wait_for: "[data-testid=note]"
  - offline: true
  - {type: Tea, into: "[data-testid=note-text]"}
  - click: "[data-testid=add-note]"
  - {type: Jam, into: "[data-testid=note-text]"}
  - click: "[data-testid=add-note]"
  - {offline: false, after_ms: 200}
screen:
  notes: "[data-testid=note]"
oracle:
  right:
    screen: {notes: [Buy stamps, Tea, Jam]}
    server:
      notes: [{id: "1", text: Buy stamps}, {id: "2", text: Tea}, {id: "3", text: Jam}]
injects: {triggers: [failure], diagnoses: [failing, transient]}
