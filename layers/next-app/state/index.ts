import { type Dispatch, type SetStateAction, useCallback, useEffect, useState } from "react";
import { api, type Entry, type Item, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";
import { useOutbox } from "../../outbox";

function useLoaded<T>(load: () => Promise<T>, initial: T): [T, Dispatch<SetStateAction<T>>] {
  const [value, setValue] = useState(initial);
  useEffect(() => {
    load().then(setValue, reportFailure);
  }, [load]);
  return [value, setValue];
}

export default {
  useSearch(query) {
    const [results, setResults] = useState<Item[]>([]);
    useEffect(() => {
      // Latent bug a, on purpose: whichever answer arrives last is shown.
      if (query) api.search(query).then(setResults, reportFailure);
    }, [query]);
    return results;
  },

  useItems() {
    const [items, setItems] = useLoaded(api.items, []);
    async function create(name: string): Promise<void> {
      const item = await api.createItem(name);
      setItems((current) => [...current, item]);
    }
    return { items, create };
  },

  usePanel(id) {
    const [text, setText] = useState("");
    return { text, load: async () => setText((await api.panel(id)).text) };
  },

  useTodos() {
    const [todos, setTodos] = useLoaded(api.todos, []);
    const show = (todo: Todo) => setTodos((current) => current.map((other) => (other.id === todo.id ? todo : other)));
    async function toggle(todo: Todo): Promise<void> {
      show({ ...todo, done: !todo.done });
      try {
        show(await api.updateTodo(todo.id, !todo.done));
      } catch (error) {
        show(todo);
        throw error;
      }
    }
    return { todos, toggle };
  },

  useNotes() {
    const [stored, setStored] = useLoaded(api.notes, []);
    const append = useCallback((note: Entry) => setStored((current) => [...current, note]), [setStored]);
    return { stored, ...useOutbox(append) };
  },

  useCounter() {
    const [counter, setCounter] = useLoaded(api.counter, { value: 0 });
    return { value: counter.value, increment: async () => setCounter(await api.increment()) };
  },

  useDetail(id) {
    const [detail, setDetail] = useState<Entry>();
    useEffect(() => {
      api.detail(id).then(setDetail, reportFailure);
    }, [id]);
    return detail;
  },

  useTick(watching) {
    const [tick, setTick] = useState(0);
    useEffect(() => {
      if (!watching) return;
      const timer = setInterval(poll, POLL_INTERVAL_MS);
      function poll(): void {
        api.status().then(({ value }) => {
          setTick(value);
          if (value >= LAST_TICK) clearInterval(timer);
        }, reportFailure);
      }
      poll();
      return () => clearInterval(timer);
    }, [watching]);
    return tick;
  },
} satisfies Layer;
