import { createSignal, For } from "solid-js";
import type { Item } from "../api";
import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";
import { TextField } from "./TextField";

function CreateForm(props: { create(name: string): Promise<void> }) {
  const [name, setName] = createSignal("");
  return (
    <div>
      <TextField label="Name" testId="name" value={name()} onInput={setName} />
      <button data-testid="create" onClick={() => props.create(name()).then(() => setName(""), reportFailure)}>
        Create
      </button>
    </div>
  );
}

function NameList(props: { kind: "result" | "item"; items: Item[] }) {
  return (
    <ul data-testid={`${props.kind}s`}>
      <For each={props.items}>{(item) => <li data-testid={props.kind}>{item.name}</li>}</For>
    </ul>
  );
}

export function Search(props: ViewProps) {
  const [query, setQuery] = createSignal("");
  const results = props.layer.createSearch(query);
  return (
    <Page title="Search">
      <TextField label="Search" testId="query" value={query()} onInput={setQuery} />
      <NameList kind="result" items={results()} />
    </Page>
  );
}

export function Create(props: ViewProps) {
  const { items, create } = props.layer.createItems();
  return (
    <Page title="Create">
      <CreateForm create={create} />
      <NameList kind="item" items={items()} />
    </Page>
  );
}

export function Browse(props: ViewProps) {
  const [query, setQuery] = createSignal("");
  const results = props.layer.createSearch(query);
  const { items, create } = props.layer.createItems();
  return (
    <Page title="Browse">
      <TextField label="Search" testId="query" value={query()} onInput={setQuery} />
      <CreateForm create={create} />
      <NameList kind="result" items={results()} />
      <NameList kind="item" items={items()} />
    </Page>
  );
}
