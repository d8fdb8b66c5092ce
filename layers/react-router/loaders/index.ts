import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { useFetcher, useFetchers, useLoaderData, useSubmit } from "react-router";
import { api, type Count, type Entry, type Item, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";
import { useOutbox } from "../../outbox";

type Write = { intent: "create"; name: string } | { intent: "toggle"; todo: Todo } | { intent: "increment" };

const viewReads: Record<string, (() => Promise<unknown>) | undefined> = {
  create: api.items,
  browse: api.items,
  todos: api.todos,
  notes: api.notes,
  counter: api.counter,
};
const fetcherReads = { search: api.search, panel: api.panel, detail: api.detail, status: api.status };

/** A fetcher names its read in the query. Without one, this is the view's data, which is read again after each action. */
export async function load(view: string, query: URLSearchParams): Promise<unknown> {
  const read = fetcherReads[query.get("read") as keyof typeof fetcherReads] ?? viewReads[view];
  return read?.(query.get("of") ?? "").catch(reportFailure);
}

let submissions = 0;
// An action that threw would replace the view with an error page, so it leaves its error here.
const errors = new Map<number, unknown>();

export async function act(request: Request): Promise<void> {
  const write = (await request.json()) as Write & { serial: number };
  try {
    if (write.intent === "create") await api.createItem(write.name);
    else if (write.intent === "toggle") await api.updateTodo(write.todo.id, write.todo.done);
    else await api.increment();
  } catch (error) {
    errors.set(write.serial, error);
  }
}

/** Each write gets its own fetcher: a shared one would drop the earlier write's reload. */
function useWrite(): (write: Write) => Promise<void> {
  const submit = useSubmit();
  return async (write) => {
    const serial = ++submissions;
    await submit({ ...write, serial }, { method: "post", encType: "application/json", navigate: false });
    if (errors.has(serial)) throw errors.get(serial);
  };
}

function useRead<T>(read: keyof typeof fetcherReads, of = ""): [T | undefined, () => Promise<void>, busy: boolean] {
  const { data, state, load: loadAddress } = useFetcher();
  const start = useCallback(() => loadAddress(`?${new URLSearchParams({ read, of })}`), [loadAddress, read, of]);
  return [data, start, state !== "idle"];
}

function useViewData<T>(initial: T): T {
  return (useLoaderData() as T | undefined) ?? initial;
}

export default {
  useSearch(query) {
    const [results = [], search] = useRead<Item[]>("search", query);
    useEffect(() => {
      if (query) void search();
    }, [query, search]);
    return results;
  },

  useItems() {
    const write = useWrite();
    return { items: useViewData<Item[]>([]), create: (name) => write({ intent: "create", name }) };
  },

  usePanel(id) {
    const [panel, loadPanel] = useRead<Entry>("panel", id);
    return { text: panel?.text ?? "", load: loadPanel };
  },

  useTodos() {
    const write = useWrite();
    // A toggle shows for as long as its fetcher is busy. After a failure, the reload has the old value.
    const pending = useFetchers().map(({ json }) => (json as { todo?: Todo } | undefined)?.todo);
    const todos = useViewData<Todo[]>([]).map((todo) => pending.findLast((other) => other?.id === todo.id) ?? todo);
    return { todos, toggle: (todo) => write({ intent: "toggle", todo: { ...todo, done: !todo.done } }) };
  },

  useNotes() {
    const [sent, setSent] = useState<Entry[]>([]);
    const append = useCallback((note: Entry) => setSent((current) => [...current, note]), []);
    return { stored: [...useViewData<Entry[]>([]), ...sent], ...useOutbox(append) };
  },

  useCounter() {
    const write = useWrite();
    return { value: useViewData<Count>({ value: 0 }).value, increment: () => write({ intent: "increment" }) };
  },

  useDetail(id) {
    const [detail, loadDetail] = useRead<Entry>("detail", id);
    useEffect(() => void loadDetail(), [loadDetail]);
    return detail;
  },

  useTick(watching) {
    const [status, loadStatus, busy] = useRead<Count>("status");
    // A new load drops the one before it, so slow answers would never show.
    const poll = useEffectEvent(() => busy || loadStatus());
    const tick = status?.value ?? 0;
    const polling = watching && tick < LAST_TICK;
    useEffect(() => {
      if (!polling) return;
      const timer = setInterval(() => poll(), POLL_INTERVAL_MS);
      void poll();
      return () => clearInterval(timer);
    }, [polling]);
    return tick;
  },
} satisfies Layer;
