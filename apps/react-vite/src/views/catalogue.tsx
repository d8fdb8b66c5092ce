import { useState } from "react";
import type { Named } from "../layer";
import { Button, Failure, Field, List, type ViewProps } from "./parts";

const names = (rows: Named[]) => rows.map((row) => row.name);

function SearchField({ search }: { search(q: string): void }) {
  const [query, setQuery] = useState("");
  function change(text: string) {
    setQuery(text);
    search(text);
  }
  return (
    <div>
      <Field id="query" label="City" value={query} onChange={change} />
    </div>
  );
}

/** Latent bug b: the button stays enabled while its request is open. */
function CreateField({ create }: { create(name: string): Promise<boolean> }) {
  const [name, setName] = useState("");
  async function submit() {
    if (await create(name)) setName("");
  }
  return (
    <div>
      <Field id="name" label="Name" value={name} onChange={setName} />
      <Button id="create" onClick={submit}>Create</Button>
    </div>
  );
}

export function Search({ layer }: ViewProps) {
  const { results, search, failed } = layer.useSearch();
  return (
    <>
      <SearchField search={search} />
      <List id="results" rowId="result" texts={names(results)} />
      <Failure when={failed} />
    </>
  );
}

export function Create({ layer }: ViewProps) {
  const { items, create, failed } = layer.useItems();
  return (
    <>
      <CreateField create={create} />
      <List id="items" rowId="item" texts={names(items)} />
      <Failure when={failed} />
    </>
  );
}

export function Browse({ layer }: ViewProps) {
  const { results, search, failed: searchFailed } = layer.useSearch();
  const { items, create, failed: itemsFailed } = layer.useItems();
  return (
    <>
      <SearchField search={search} />
      <CreateField create={create} />
      <List id="results" rowId="result" texts={names(results)} />
      <List id="items" rowId="item" texts={names(items)} />
      <Failure when={searchFailed || itemsFailed} />
    </>
  );
}
