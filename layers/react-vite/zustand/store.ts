import type { StateCreator, StoreApi } from "zustand";
import { api } from "../../api";
import { LAST_TICK, POLL_MS, type Entry, type Named, type Todo } from "../../layer";
import { replaced } from "../../lists";

type Data = {
  results: Named[];
  items: Named[];
  left?: Entry;
  right?: Entry;
  todos: Todo[];
  notes: Entry[];
  waiting: string[];
  sending: boolean;
  value?: number;
  details: Entry[];
  tick: number;
  watching: boolean;
  failed: boolean;
};
type SetData = StoreApi<Data>["setState"];

const initial: Data = {
  results: [],
  items: [],
  todos: [],
  notes: [],
  waiting: [],
  sending: false,
  details: [],
  tick: 0,
  watching: false,
  failed: false,
};

/** Writes a request's answer, or its failure, into the store. Resolves to whether it succeeded. */
async function settle<Answer>(
  set: SetData,
  request: Promise<Answer>,
  change: (answer: Answer, data: Data) => Partial<Data>,
) {
  try {
    const answer = await request;
    set((data) => change(answer, data));
    return true;
  } catch {
    set({ failed: true });
    return false;
  }
}

const catalogueActions = (set: SetData) => ({
  /** Latent bug a: whichever answer comes last is shown. */
  search: (q: string) => (q ? settle(set, api.search(q), (results) => ({ results })) : set({ results: [] })),
  loadItems: () => settle(set, api.items(), (items) => ({ items })),
  create: (name: string) => settle(set, api.createItem(name), (item, { items }) => ({ items: [...items, item] })),
});

const recordActions = (set: SetData) => ({
  loadPanels() {
    void settle(set, api.panel("left"), (left) => ({ left }));
    void settle(set, api.panel("right"), (right) => ({ right }));
  },
  loadTodos: () => settle(set, api.todos(), (todos) => ({ todos })),
  async toggle(todo: Todo) {
    const shown = (next: Todo, { todos }: Data) => ({ todos: replaced(todos, next) });
    set((data) => shown({ ...todo, done: !todo.done }, data));
    const stored = await settle(set, api.updateTodo(todo.id, !todo.done), shown);
    if (!stored) set((data) => shown(todo, data));
  },
  loadCounter: () => settle(set, api.counter(), ({ value }) => ({ value })),
  increment: () => settle(set, api.increment(), ({ value }) => ({ value })),
});

function noteActions(set: SetData, get: () => Data) {
  async function flushNotes() {
    if (get().sending) return;
    set({ sending: true });
    let stored = true;
    while (stored && get().waiting.length > 0 && navigator.onLine) {
      stored = await settle(set, api.createNote(get().waiting[0]), (note, { notes, waiting }) => ({
        notes: [...notes, note],
        waiting: waiting.slice(1),
      }));
    }
    set({ sending: false });
  }
  return {
    flushNotes,
    loadNotes: () => settle(set, api.notes(), (notes) => ({ notes })),
    addNote(text: string) {
      set(({ waiting }) => ({ waiting: [...waiting, text] }));
      void flushNotes();
    },
  };
}

const detailActions = (set: SetData, get: () => Data) => ({
  open: (id: string) => settle(set, api.detail(id), (detail, { details }) => ({ details: [...details, detail] })),
  watch() {
    if (get().watching) return;
    set({ watching: true });
    const timer = setInterval(poll, POLL_MS);
    async function poll() {
      await settle(set, api.status(), ({ value }) => ({ tick: value }));
      if (get().tick >= LAST_TICK) clearInterval(timer);
    }
    void poll();
  },
});

const actions = (set: SetData, get: () => Data) => ({
  ...catalogueActions(set),
  ...recordActions(set),
  ...noteActions(set, get),
  ...detailActions(set, get),
});

export type State = Data & ReturnType<typeof actions>;

export const initialState: StateCreator<State> = (set, get) => ({ ...initial, ...actions(set, get) });
