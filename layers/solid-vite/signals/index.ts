import { type Accessor, batch, createEffect, createResource, createSignal, onCleanup, type Resource } from "solid-js";
import { api, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";

/** Reading a failed resource throws, so this reports the failure and reads as the fallback. */
function guarded<T>(resource: Resource<T>, fallback: T): Accessor<T> {
  createEffect(() => {
    if (resource.error) reportFailure();
  });
  return () => (resource.error ? fallback : (resource() ?? fallback));
}

/** A resource that fetches nothing until `load` is called, and fetches again on each call. */
function createOnDemand<T>(fetcher: () => Promise<T>): [Resource<T>, () => void] {
  const [calls, setCalls] = createSignal<number>();
  const [resource] = createResource(calls, fetcher);
  return [resource, () => setCalls((count = 0) => count + 1)];
}

export default {
  createSearch(query) {
    // A resource drops the answers to all but its latest source.
    const [results] = createResource(() => query() || undefined, api.search);
    return guarded(results, []);
  },

  createItems() {
    const [items, { mutate }] = createResource(api.items);
    async function create(name: string): Promise<void> {
      const item = await api.createItem(name);
      mutate((current = []) => [...current, item]);
    }
    return { items: guarded(items, []), create };
  },

  createPanel(id) {
    const [text, load] = createOnDemand(async () => (await api.panel(id)).text);
    return { text: guarded(text, ""), load };
  },

  createTodos() {
    const [todos, { mutate }] = createResource(api.todos);
    const show = (todo: Todo) => mutate((current) => current?.map((other) => (other.id === todo.id ? todo : other)));
    async function toggle(todo: Todo): Promise<void> {
      show({ ...todo, done: !todo.done });
      try {
        show(await api.updateTodo(todo.id, !todo.done));
      } catch (error) {
        show(todo);
        throw error;
      }
    }
    return { todos: guarded(todos, []), toggle };
  },

  createNotes() {
    const [stored, { mutate }] = createResource(api.notes);
    const [waiting, setWaiting] = createSignal<string[]>([]);
    let sending = false;

    async function flush(): Promise<void> {
      if (sending) return;
      sending = true;
      try {
        while (navigator.onLine && waiting().length > 0) {
          const note = await api.createNote(waiting()[0]);
          batch(() => {
            mutate((current = []) => [...current, note]);
            setWaiting((texts) => texts.slice(1));
          });
        }
      } catch {
        reportFailure();
      }
      sending = false;
    }

    function add(text: string): void {
      setWaiting((texts) => [...texts, text]);
      void flush();
    }

    window.addEventListener("online", flush);
    onCleanup(() => window.removeEventListener("online", flush));
    return { stored: guarded(stored, []), waiting, add };
  },

  createCounter() {
    const [value, { mutate }] = createResource(async () => (await api.counter()).value);
    async function increment(): Promise<void> {
      mutate((await api.increment()).value);
    }
    return { value: guarded(value, 0), increment };
  },

  createDetail(id) {
    const [detail, load] = createOnDemand(() => api.detail(id));
    return { detail: guarded(detail, undefined), load };
  },

  createStatus() {
    // A signal, not a resource: that would drop every answer that takes longer than the interval.
    const [tick, setTick] = createSignal(0);
    let timer: number | undefined;

    function poll(): void {
      api.status().then(({ value }) => {
        setTick(value);
        if (value >= LAST_TICK) clearInterval(timer);
      }, reportFailure);
    }

    function watch(): void {
      if (timer !== undefined) return;
      timer = window.setInterval(poll, POLL_INTERVAL_MS);
      poll();
    }

    onCleanup(() => clearInterval(timer));
    return { tick, watch };
  },
} satisfies Layer;
