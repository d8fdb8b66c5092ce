import { useCallback } from "react";
import useSWR from "swr";
import useSWRMutation from "swr/mutation";
import { api, type Count, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";
import { useOutbox } from "../../outbox";

const options = {
  revalidateOnFocus: false,
  revalidateOnReconnect: false,
  shouldRetryOnError: false,
  onError: reportFailure,
};

const polling = {
  ...options,
  refreshInterval: (status?: Count) => (status && status.value >= LAST_TICK ? 0 : POLL_INTERVAL_MS),
  refreshWhenHidden: true,
  // The default of 2 s would swallow most polls.
  dedupingInterval: 0,
};

function useList<T>(key: string, load: () => Promise<T[]>): [T[], (entry: T) => void] {
  const { data = [], mutate } = useSWR(key, load, options);
  const append = useCallback(
    // A mutation discards a load that is under way, so a list that has not arrived yet is asked for again.
    (entry: T) => void mutate((list) => list && [...list, entry], { revalidate: (list) => !list }),
    [mutate],
  );
  return [data, append];
}

export default {
  useSearch(query) {
    const key = query ? ["search", query] : null;
    return useSWR(key, () => api.search(query), { ...options, keepPreviousData: true }).data ?? [];
  },

  useItems() {
    const [items, append] = useList("items", api.items);
    return { items, create: async (name) => append(await api.createItem(name)) };
  },

  usePanel(id) {
    const { data, trigger } = useSWRMutation(["panel", id], () => api.panel(id));
    return { text: data?.text ?? "", load: () => trigger() };
  },

  useTodos() {
    const { data: todos = [], mutate } = useSWR("todos", api.todos, options);
    function show(todo: Todo): void {
      void mutate((current) => current?.map((other) => (other.id === todo.id ? todo : other)), { revalidate: false });
    }
    // rollbackOnError would restore the whole list, and undo a toggle that overlaps this one.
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
    const [stored, append] = useList("notes", api.notes);
    return { stored, ...useOutbox(append) };
  },

  useCounter() {
    const { data, mutate } = useSWR("counter", api.counter, options);
    // Given the promise, SWR would keep the answer to the last click rather than the last answer.
    async function increment(): Promise<void> {
      await mutate(await api.increment(), { revalidate: false });
    }
    return { value: data?.value ?? 0, increment };
  },

  useDetail(id) {
    return useSWR(["detail", id], () => api.detail(id), options).data;
  },

  useTick(watching) {
    return useSWR(watching ? "status" : null, api.status, polling).data?.value ?? 0;
  },
} satisfies Layer;
