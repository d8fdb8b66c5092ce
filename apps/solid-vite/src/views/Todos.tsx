import { Index } from "solid-js";
import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Todos(props: ViewProps) {
  const { todos, toggle } = props.layer.createTodos();
  return (
    <Page title="Todos">
      <ul data-testid="todos">
        <Index each={todos()}>
          {(todo) => (
            <li data-testid="todo">
              <label>
                <input
                  type="checkbox"
                  data-testid={`toggle-${todo().id}`}
                  checked={todo().done}
                  onChange={() => toggle(todo()).catch(reportFailure)}
                />
                {`${todo().title}: ${todo().done ? "done" : "open"}`}
              </label>
            </li>
          )}
        </Index>
      </ul>
    </Page>
  );
}
