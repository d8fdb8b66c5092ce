import {
  QueryClient,
  QueryClientProvider,
  focusManager,
  queryOptions,
  useMutation,
  useMutationState,
  useQueries,
  useQuery,
  type QueryKey,
} from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "../../api";
import { LAST_TICK, POLL_MS, type Layer, type Todo } from "../../layer";
import { including, replaced } from "../../lists";

const client = new QueryClient({
  defaultOptions: { queries: { retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false } },
});
// Polls and queued mutations would otherwise pause in a hidden tab.
focusManager.setFocused(true);

const itemsQuery = queryOptions({ queryKey: ["items"], queryFn: api.items });
const todosQuery = queryOptions({ queryKey: ["todos"], queryFn: api.todos });
const notesQuery = queryOptions({ queryKey: ["notes"], queryFn: api.notes });
const counterQuery = queryOptions({ queryKey: ["counter"], queryFn: api.counter });

function Provider({ children }: { children: ReactNode }) {
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

function append<Row>(queryKey: QueryKey, row: Row) {
  client.setQueryData<Row[]>(queryKey, (rows = []) => [...rows, row]);
}

/** A mutation's own `isError` speaks only of its latest call, and calls overlap. */
function useAnyMutationFailed() {
  return useMutationState({ filters: { status: "error" } }).length > 0;
}

function useSearch() {
  const [q, search] = useState("");
  const { data = [], isError } = useQuery({ queryKey: ["search", q], queryFn: () => api.search(q), enabled: q !== "" });
  return { results: data, search, failed: isError };
}

function useItems() {
  const { data = [], isError } = useQuery(itemsQuery);
  const { mutateAsync } = useMutation({
    mutationFn: api.createItem,
    onSuccess: (item) => append(itemsQuery.queryKey, item),
  });
  const create = (name: string) => mutateAsync(name).then(() => true, () => false);
  return { items: data, create, failed: useAnyMutationFailed() || isError };
}

function usePanel(id: string) {
  return useQuery({ queryKey: ["panel", id], queryFn: () => api.panel(id), enabled: false });
}

function usePanels() {
  const left = usePanel("left");
  const right = usePanel("right");
  function load() {
    void left.refetch();
    void right.refetch();
  }
  return { left: left.data, right: right.data, load, failed: left.isError || right.isError };
}

function showTodo(todo: Todo) {
  client.setQueryData(todosQuery.queryKey, (todos = []) => replaced(todos, todo));
}

function useTodos() {
  const { data = [], isError } = useQuery(todosQuery);
  const { mutate } = useMutation({
    mutationFn: (todo: Todo) => api.updateTodo(todo.id, !todo.done),
    onMutate: (todo) => showTodo({ ...todo, done: !todo.done }),
    onSuccess: showTodo,
    onError: (_error, todo) => showTodo(todo),
  });
  return { todos: data, toggle: mutate, failed: useAnyMutationFailed() || isError };
}

function useNotes() {
  const { data = [], isError } = useQuery(notesQuery);
  // Mutations pause while offline, and those of one scope run in order.
  const { mutate } = useMutation({
    mutationKey: ["createNote"],
    scope: { id: "notes" },
    mutationFn: api.createNote,
    onSuccess: (note) => append(notesQuery.queryKey, note),
  });
  const waiting = useMutationState({
    filters: { mutationKey: ["createNote"], predicate: (mutation) => mutation.state.status !== "success" },
    select: (mutation) => String(mutation.state.variables),
  });
  return { notes: data, waiting, add: mutate, failed: useAnyMutationFailed() || isError };
}

function useCounter() {
  const { data, isError } = useQuery(counterQuery);
  const { mutate } = useMutation({
    mutationFn: api.increment,
    onSuccess: (count) => client.setQueryData(counterQuery.queryKey, count),
  });
  return { value: data?.value, increment: () => mutate(), failed: useAnyMutationFailed() || isError };
}

function useDetails() {
  const [watching, setWatching] = useState(false);
  const [opened, setOpened] = useState<string[]>([]);
  const status = useQuery({
    queryKey: ["status"],
    queryFn: api.status,
    enabled: watching,
    refetchInterval: (query) => ((query.state.data?.value ?? 0) < LAST_TICK ? POLL_MS : false),
  });
  const details = useQueries({
    queries: opened.map((id) => ({ queryKey: ["detail", id], queryFn: () => api.detail(id) })),
  });
  return {
    tick: status.data?.value ?? 0,
    details: details.flatMap((detail) => detail.data ?? []),
    watch: () => setWatching(true),
    open: (id: string) => setOpened((ids) => including(ids, id)),
    failed: status.isError || details.some((detail) => detail.isError),
  };
}

export default { Provider, useSearch, useItems, usePanels, useTodos, useNotes, useCounter, useDetails } satisfies Layer;
