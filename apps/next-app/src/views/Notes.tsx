import { useState } from "react";
import type { ViewProps } from "../layer";
import { Page } from "./Page";
import { TextField } from "./TextField";

export function Notes({ layer }: ViewProps) {
  const [draft, setDraft] = useState("");
  const { stored, waiting, add } = layer.useNotes();
  const lines = [...stored.map((note) => note.text), ...waiting.map((text) => `${text} (waiting)`)];

  function submit(): void {
    add(draft);
    setDraft("");
  }

  return (
    <Page title="Notes">
      <TextField label="Note" testId="note-text" value={draft} onChange={setDraft} />
      <button data-testid="add-note" onClick={submit}>
        Add note
      </button>
      <ul data-testid="notes">
        {lines.map((line, position) => (
          <li key={position} data-testid="note">
            {line}
          </li>
        ))}
      </ul>
    </Page>
  );
}
