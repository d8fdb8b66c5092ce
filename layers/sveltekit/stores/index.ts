import type { Layer } from "#lib/layer.ts";
import { createApi } from "./api.ts";
import { counterStore, detailsStore, itemsStore, notesStore, panelsStore, searchStore, todosStore } from "./stores.ts";

export function createLayer(): Layer {
  const api = createApi();
  return {
    failed: api.failed,
    search: searchStore(api),
    items: itemsStore(api),
    panels: panelsStore(api),
    todos: todosStore(api),
    notes: notesStore(api),
    counter: counterStore(api),
    details: detailsStore(api),
  };
}
