import { useState } from "react";
import { DETAIL_IDS } from "../layer";
import { Button, Failure, Field, List, type ViewProps } from "./parts";

export function Panels({ layer }: ViewProps) {
  const { left, right, load, failed } = layer.usePanels();
  return (
    <>
      <Button id="load-panels" onClick={load}>Load panels</Button>
      <p data-testid="panel-left">{left?.text}</p>
      <p data-testid="panel-right">{right?.text}</p>
      <Failure when={failed} />
    </>
  );
}

export function Todos({ layer }: ViewProps) {
  const { todos, toggle, failed } = layer.useTodos();
  return (
    <>
      <ul data-testid="todos">
        {todos.map((todo) => (
          <li key={todo.id} data-testid="todo">
            <label>
              <input type="checkbox" data-testid={`toggle-${todo.id}`} checked={todo.done} onChange={() => toggle(todo)} />
              {`${todo.title}: ${todo.done ? "done" : "open"}`}
            </label>
          </li>
        ))}
      </ul>
      <Failure when={failed} />
    </>
  );
}

export function Notes({ layer }: ViewProps) {
  const { notes, waiting, add, failed } = layer.useNotes();
  const [draft, setDraft] = useState("");
  function submit() {
    add(draft);
    setDraft("");
  }
  const texts = [...notes.map((note) => note.text), ...waiting.map((text) => `${text} (waiting)`)];
  return (
    <>
      <div>
        <Field id="note-text" label="Note" value={draft} onChange={setDraft} />
        <Button id="add-note" onClick={submit}>Add note</Button>
      </div>
      <List id="notes" rowId="note" texts={texts} />
      <Failure when={failed} />
    </>
  );
}

export function Counter({ layer }: ViewProps) {
  const { value, increment, failed } = layer.useCounter();
  return (
    <>
      <Button id="increment" onClick={increment}>+1</Button>
      <p data-testid="counter">{value}</p>
      <Failure when={failed} />
    </>
  );
}

export function Details({ layer }: ViewProps) {
  const { tick, details, watch, open, failed } = layer.useDetails();
  const texts = DETAIL_IDS.flatMap((id) => details.find((detail) => detail.id === id)?.text ?? []);
  return (
    <>
      <div>
        <Button id="watch" onClick={watch}>Watch</Button>
        {DETAIL_IDS.map((id) => (
          <Button key={id} id={`open-${id}`} onClick={() => open(id)}>{`Open ${id}`}</Button>
        ))}
      </div>
      <p>
        Tick: <span data-testid="tick">{tick}</span>
      </p>
      <List id="details" rowId="detail" texts={texts} />
      <Failure when={failed} />
    </>
  );
}
