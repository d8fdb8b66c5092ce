import type { ReactNode } from "react";
import type { Layer } from "../layer";

export type ViewProps = { layer: Layer };

export function Button({ id, onClick, children }: { id: string; onClick(): void; children: ReactNode }) {
  return (
    <button type="button" data-testid={id} onClick={() => onClick()}>
      {children}
    </button>
  );
}

export function Field(props: { id: string; label: string; value: string; onChange(value: string): void }) {
  return (
    <label>
      {props.label}
      <input
        type="text"
        autoComplete="off"
        data-testid={props.id}
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </label>
  );
}

export function List({ id, rowId, texts }: { id: string; rowId: string; texts: string[] }) {
  return (
    <ul data-testid={id}>
      {texts.map((text, index) => (
        <li key={index} data-testid={rowId}>
          {text}
        </li>
      ))}
    </ul>
  );
}

/** Goes last in a view, so that no control moves when it appears. */
export function Failure({ when }: { when: boolean }) {
  if (!when) return null;
  return (
    <p data-testid="error" role="alert">
      Something went wrong.
    </p>
  );
}
