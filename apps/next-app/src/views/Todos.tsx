import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Todos({ layer }: ViewProps) {
  const { todos, toggle } = layer.useTodos();
  return (
    <Page title="Todos">
      <ul data-testid="todos">
        {todos.map((todo) => (
          <li key={todo.id} data-testid="todo">
            <label>
              <input
                type="checkbox"
                data-testid={`toggle-${todo.id}`}
                checked={todo.done}
                onChange={() => toggle(todo).catch(reportFailure)}
              />
              {`${todo.title}: ${todo.done ? "done" : "open"}`}
            </label>
          </li>
        ))}
      </ul>
    </Page>
  );
}
