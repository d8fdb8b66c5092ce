import { useCallback, useEffect, useState } from "react";
import { api } from "../../api";
import { LAST_TICK, POLL_MS, type Count, type Entry, type Layer, type Named, type Todo } from "../../layer";
import { replaced } from "../../lists";
import { useOutbox } from "../../useOutbox";

function useFailure() {
  const [failed, setFailed] = useState(false);
  const fail = useCallback(() => setFailed(true), []);
  return { failed, fail };
}

/** State that is loaded once, when the view mounts. */
function useLoaded<Data>(load: () => Promise<Data>, initial: Data) {
  const [data, setData] = useState(initial);
  const { failed, fail } = useFailure();
  useEffect(() => {
    load().then(setData, fail);
  }, [load, fail]);
  return { data, setData, failed, fail };
}

/** Latent bug a: whichever answer comes last is shown. */
function useSearch() {
  const [results, setResults] = useState<Named[]>([]);
  const { failed, fail } = useFailure();
  const search = (q: string) => (q ? api.search(q).then(setResults, fail) : setResults([]));
  return { results, search, failed };
}

function useItems() {
  const { data, setData, failed, fail } = useLoaded(api.items, []);
  async function create(name: string) {
    try {
      const item = await api.createItem(name);
      setData((items) => [...items, item]);
      return true;
    } catch {
      fail();
      return false;
    }
  }
  return { items: data, create, failed };
}

function usePanels() {
  const [left, setLeft] = useState<Entry>();
  const [right, setRight] = useState<Entry>();
  const { failed, fail } = useFailure();
  function load() {
    api.panel("left").then(setLeft, fail);
    api.panel("right").then(setRight, fail);
  }
  return { left, right, load, failed };
}

function useTodos() {
  const { data, setData, failed, fail } = useLoaded(api.todos, []);
  const show = (todo: Todo) => setData((todos) => replaced(todos, todo));
  function toggle(todo: Todo) {
    show({ ...todo, done: !todo.done });
    api.updateTodo(todo.id, !todo.done).then(show, () => {
      show(todo);
      fail();
    });
  }
  return { todos: data, toggle, failed };
}

function useNotes() {
  const { data, setData, failed } = useLoaded(api.notes, []);
  const send = useCallback(
    (text: string) => api.createNote(text).then((note) => setData((notes) => [...notes, note])),
    [setData],
  );
  const outbox = useOutbox(send);
  return { ...outbox, notes: data, failed: failed || outbox.failed };
}

function useCounter() {
  const { data, setData, failed, fail } = useLoaded<Count | undefined>(api.counter, undefined);
  return { value: data?.value, increment: () => api.increment().then(setData, fail), failed };
}

function useDetails() {
  const [details, setDetails] = useState<Record<string, Entry>>({});
  const [tick, setTick] = useState(0);
  const [watching, setWatching] = useState(false);
  const { failed, fail } = useFailure();
  const polling = watching && tick < LAST_TICK;
  useEffect(() => {
    if (!polling) return;
    const poll = () => api.status().then((status) => setTick(status.value), fail);
    const timer = setInterval(poll, POLL_MS);
    void poll();
    return () => clearInterval(timer);
  }, [polling, fail]);
  const open = (id: string) => api.detail(id).then((detail) => setDetails((all) => ({ ...all, [id]: detail })), fail);
  return { tick, details: Object.values(details), watch: () => setWatching(true), open, failed };
}

export default { useSearch, useItems, usePanels, useTodos, useNotes, useCounter, useDetails } satisfies Layer;
