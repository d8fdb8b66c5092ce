import { createSignal, For } from "solid-js";
import type { ViewProps } from "../layer";
import { Page } from "./Page";
import { TextField } from "./TextField";

export function Notes(props: ViewProps) {
  const [draft, setDraft] = createSignal("");
  const { stored, waiting, add } = props.layer.createNotes();

  function submit(): void {
    add(draft());
    setDraft("");
  }

  return (
    <Page title="Notes">
      <TextField label="Note" testId="note-text" value={draft()} onInput={setDraft} />
      <button data-testid="add-note" onClick={submit}>
        Add note
      </button>
      <ul data-testid="notes">
        <For each={stored()}>{(note) => <li data-testid="note">{note.text}</li>}</For>
        <For each={waiting()}>{(text) => <li data-testid="note">{`${text} (waiting)`}</li>}</For>
      </ul>
    </Page>
  );
}
