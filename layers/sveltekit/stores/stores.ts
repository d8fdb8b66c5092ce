import { derived, get, writable, type Writable } from "svelte/store";
import type {
  CounterModel,
  DetailsModel,
  Item,
  ItemsModel,
  NotesModel,
  PanelsModel,
  SearchModel,
  TextEntry,
  Todo,
  TodosModel,
} from "#lib/layer.ts";
import type { Api } from "./api.ts";

const POLL_INTERVAL_MS = 250;
const LAST_TICK = 8;

async function loadInto<T>(store: Writable<T>, api: Api, path: string): Promise<void> {
  const answer = await api.request<T>("GET", path);
  if (answer) store.set(answer);
}

export function searchStore(api: Api): SearchModel {
  const results = writable<Item[]>([]);
  return {
    results,
    // Latent bug a: the last answer to arrive wins, even a stale one.
    async search(query) {
      if (query) await loadInto(results, api, `search?q=${encodeURIComponent(query)}`);
    },
  };
}

export function itemsStore(api: Api): ItemsModel {
  const items = writable<Item[]>([]);
  return {
    items,
    load: () => loadInto(items, api, "items"),
    // Latent bug b: nothing stops a second call while the first is open.
    async create(name) {
      const item = await api.request<Item>("POST", "items", { name });
      if (item) items.update((list) => [...list, item]);
      return item !== undefined;
    },
  };
}

export function panelsStore(api: Api): PanelsModel {
  const panels = { left: writable(""), right: writable("") };
  async function loadPanel(side: keyof typeof panels): Promise<void> {
    const panel = await api.request<TextEntry>("GET", `panels/${side}`);
    if (panel) panels[side].set(panel.text);
  }
  return { ...panels, load: () => Promise.all([loadPanel("left"), loadPanel("right")]) };
}

export function todosStore(api: Api): TodosModel {
  const todos = writable<Todo[]>([]);
  const show = (next: Todo): void => todos.update((list) => list.map((todo) => (todo.id === next.id ? next : todo)));
  return {
    todos,
    load: () => loadInto(todos, api, "todos"),
    async toggle(todo) {
      const done = !todo.done;
      show({ ...todo, done });
      const saved = await api.request<Todo>("PATCH", `todos/${todo.id}`, { done });
      show(saved ?? todo);
    },
  };
}

export function notesStore(api: Api): NotesModel {
  const stored = writable<TextEntry[]>([]);
  const waiting = writable<string[]>([]);
  let sending = false;

  async function flush(): Promise<void> {
    const [text] = get(waiting);
    if (sending || text === undefined || !navigator.onLine) return;
    sending = true;
    const note = await api.request<TextEntry>("POST", "notes", { text });
    sending = false;
    if (!note) return;
    stored.update((list) => [...list, note]);
    waiting.update((list) => list.slice(1));
    await flush();
  }

  return {
    stored,
    waiting,
    flush,
    load: () => loadInto(stored, api, "notes"),
    async add(text) {
      waiting.update((list) => [...list, text]);
      await flush();
    },
  };
}

export function counterStore(api: Api): CounterModel {
  const value = writable(0);
  async function show(method: "GET" | "POST", path: string): Promise<void> {
    const answer = await api.request<{ value: number }>(method, path);
    if (answer) value.set(answer.value);
  }
  return { value, load: () => show("GET", "counter"), increment: () => show("POST", "counter/increment") };
}

export function detailsStore(api: Api): DetailsModel {
  const tick = writable(0);
  const byId = writable<Record<string, TextEntry>>({});
  let timer: ReturnType<typeof setInterval> | undefined;
  const stopWatching = (): void => clearInterval(timer);

  async function poll(): Promise<void> {
    const status = await api.request<{ value: number }>("GET", "status");
    if (!status) return;
    tick.set(status.value);
    if (status.value >= LAST_TICK) stopWatching();
  }

  return {
    tick,
    // Integer keys are listed in ascending order.
    details: derived(byId, (entries) => Object.values(entries)),
    stopWatching,
    async watch() {
      stopWatching();
      timer = setInterval(poll, POLL_INTERVAL_MS);
      await poll();
    },
    async open(id) {
      const detail = await api.request<TextEntry>("GET", `details/${id}`);
      if (detail) byId.update((entries) => ({ ...entries, [id]: detail }));
    },
  };
}
