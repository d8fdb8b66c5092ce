import { useState } from "react";
import type { Item } from "../api";
import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";
import { TextField } from "./TextField";

function CreateForm({ create }: { create(name: string): Promise<void> }) {
  const [name, setName] = useState("");
  return (
    <div>
      <TextField label="Name" testId="name" value={name} onChange={setName} />
      <button data-testid="create" onClick={() => create(name).then(() => setName(""), reportFailure)}>
        Create
      </button>
    </div>
  );
}

function NameList({ kind, items }: { kind: "result" | "item"; items: Item[] }) {
  return (
    <ul data-testid={`${kind}s`}>
      {items.map((item) => (
        <li key={item.id} data-testid={kind}>
          {item.name}
        </li>
      ))}
    </ul>
  );
}

export function Search({ layer }: ViewProps) {
  const [query, setQuery] = useState("");
  const results = layer.useSearch(query);
  return (
    <Page title="Search">
      <TextField label="Search" testId="query" value={query} onChange={setQuery} />
      <NameList kind="result" items={results} />
    </Page>
  );
}

export function Create({ layer }: ViewProps) {
  const { items, create } = layer.useItems();
  return (
    <Page title="Create">
      <CreateForm create={create} />
      <NameList kind="item" items={items} />
    </Page>
  );
}

export function Browse({ layer }: ViewProps) {
  const [query, setQuery] = useState("");
  const results = layer.useSearch(query);
  const { items, create } = layer.useItems();
  return (
    <Page title="Browse">
      <TextField label="Search" testId="query" value={query} onChange={setQuery} />
      <CreateForm create={create} />
      <NameList kind="result" items={results} />
      <NameList kind="item" items={items} />
    </Page>
  );
}
