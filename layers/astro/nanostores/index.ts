import { useStore } from "@nanostores/react";
import { atom, map, onMount, type WritableAtom } from "nanostores";
import { useEffect } from "react";
import { api, type Entry, type Item, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";
import { useOutbox } from "../../outbox";

/** Loads when it gets its first listener. Rendering on the server also mounts a store, and must not load. */
function loaded<T>(load: () => Promise<T>, initial: T): WritableAtom<T> {
  const store = atom(initial);
  if (!import.meta.env.SSR) onMount(store, () => void load().then(store.set, reportFailure));
  return store;
}

const $results = atom<Item[]>([]);
const $items = loaded(api.items, []);
const $panels = map<Record<string, string | undefined>>({});
const $todos = loaded(api.todos, []);
const $notes = loaded(api.notes, []);
const $counter = loaded(api.counter, { value: 0 });
const $details = map<Record<string, Entry | undefined>>({});
const $tick = atom(0);

async function create(name: string): Promise<void> {
  const item = await api.createItem(name);
  $items.set([...$items.get(), item]);
}

const showTodo = (todo: Todo) => $todos.set($todos.get().map((other) => (other.id === todo.id ? todo : other)));

async function toggle(todo: Todo): Promise<void> {
  showTodo({ ...todo, done: !todo.done });
  try {
    showTodo(await api.updateTodo(todo.id, !todo.done));
  } catch (error) {
    showTodo(todo);
    throw error;
  }
}

const appendNote = (note: Entry) => $notes.set([...$notes.get(), note]);

function watchStatus(): () => void {
  const timer = setInterval(poll, POLL_INTERVAL_MS);
  function poll(): void {
    api.status().then(({ value }) => {
      $tick.set(value);
      if (value >= LAST_TICK) clearInterval(timer);
    }, reportFailure);
  }
  poll();
  return () => clearInterval(timer);
}

// Hydration must see what the server saw, even if an answer has come since.
const AS_RENDERED = { ssr: "initial" } as const;

export default {
  useSearch(query) {
    useEffect(() => {
      // Latent bug a, on purpose: whichever answer arrives last is shown.
      if (query) api.search(query).then($results.set, reportFailure);
    }, [query]);
    return useStore($results);
  },

  useItems: () => ({ items: useStore($items, AS_RENDERED), create }),

  usePanel: (id) => ({
    text: useStore($panels)[id] ?? "",
    load: async () => $panels.setKey(id, (await api.panel(id)).text),
  }),

  useTodos: () => ({ todos: useStore($todos, AS_RENDERED), toggle }),

  useNotes: () => ({ stored: useStore($notes, AS_RENDERED), ...useOutbox(appendNote) }),

  useCounter: () => ({
    value: useStore($counter, AS_RENDERED).value,
    increment: async () => $counter.set(await api.increment()),
  }),

  useDetail(id) {
    useEffect(() => void api.detail(id).then((detail) => $details.setKey(id, detail), reportFailure), [id]);
    return useStore($details)[id];
  },

  useTick(watching) {
    useEffect(() => (watching ? watchStatus() : undefined), [watching]);
    return useStore($tick);
  },
} satisfies Layer;
