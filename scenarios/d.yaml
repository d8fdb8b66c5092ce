title: Optimistic update and rollback
view: todos
graphql: api.graphql
state:
  todos:
    - {id: "1", title: Water plants, done: false}
    - {id: "2", title: Pay rent, done: false}
    - {id: "3", title: Book train, done: true}
routes:
  todos: {request: GET /api/todos, do: get, data: todos}
  updateTodo:
    request: PATCH /api/todos/{id}
    do: update
    data: todos
    latency: [150, 450]
    cases:
      - {args: {id: "2"}, fault: 500}
    race: {every_ms: 120, calls: [{id: "1", done: true}, {id: "2", done: true}]}
steps:
  - click: "[data-testid=toggle-1]"
  - {click: "[data-testid=toggle-2]", after_ms: 120}
screen:
  todos: "[data-testid=todo]"
  error: "[data-testid=error]"
oracle:
  right:
    screen:
      todos: ["Water plants: done", "Pay rent: open", "Book train: done"]
      error: [Something went wrong.]
    server:
      todos:
        - {id: "1", title: Water plants, done: true}
        - {id: "2", title: Pay rent, done: false}
        - {id: "3", title: Book train, done: true}
injects: {triggers: [failure], diagnoses: [failing, transient]}
