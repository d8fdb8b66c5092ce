import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { ApolloProvider, skipToken, useFragment, useLazyQuery, useMutation, useQuery } from "@apollo/client/react";
import { useCallback, useEffect, useState, type ReactNode } from "react";
import { DETAIL_IDS, LAST_TICK, POLL_MS, type Layer, type Todo } from "../../layer";
import { useOutbox } from "../../useOutbox";
import * as operations from "./operations";

// Apollo aborts a superseded search, and whether that one reaches the server would depend on timing.
const link = new HttpLink({ uri: "/api/graphql", fetch: (uri, init) => fetch(uri, { ...init, signal: null }) });
const client = new ApolloClient({ link, cache: new InMemoryCache() });
const detailKeys = DETAIL_IDS.map((id) => ({ __typename: "Detail", id }));

function Provider({ children }: { children: ReactNode }) {
  return <ApolloProvider client={client}>{children}</ApolloProvider>;
}

/** A hook's own `error` speaks only of its latest call, and calls overlap. `attempt` resolves to true on success. */
function useAttempts() {
  const [failed, setFailed] = useState(false);
  async function attempt(call: Promise<unknown>) {
    try {
      await call;
      return true;
    } catch {
      setFailed(true);
      return false;
    }
  }
  return { attempt, failed };
}

function useSearch() {
  const [q, search] = useState("");
  const { data, error } = useQuery(operations.SEARCH, q ? { variables: { q }, fetchPolicy: "network-only" } : skipToken);
  return { results: (q && data?.search) || [], search, failed: Boolean(error) };
}

function useItems() {
  const { data, error } = useQuery(operations.ITEMS);
  const { attempt, failed } = useAttempts();
  const [createItem] = useMutation(operations.CREATE_ITEM, {
    update(cache, { data: answer }) {
      if (!answer) return;
      cache.updateQuery({ query: operations.ITEMS }, (old) => ({ items: [...(old?.items ?? []), answer.createItem] }));
    },
  });
  const create = (name: string) => attempt(createItem({ variables: { name } }));
  return { items: data?.items ?? [], create, failed: failed || Boolean(error) };
}

function usePanels() {
  const [loadLeft, left] = useLazyQuery(operations.PANEL);
  const [loadRight, right] = useLazyQuery(operations.PANEL);
  const { attempt, failed } = useAttempts();
  function load() {
    void attempt(loadLeft({ variables: { id: "left" } }).retain());
    void attempt(loadRight({ variables: { id: "right" } }).retain());
  }
  return { left: left.data?.panel, right: right.data?.panel, load, failed };
}

function useTodos() {
  const { data, error } = useQuery(operations.TODOS);
  const { attempt, failed } = useAttempts();
  const [updateTodo] = useMutation(operations.UPDATE_TODO);
  function toggle(todo: Todo) {
    const done = !todo.done;
    const optimisticResponse = { updateTodo: { ...todo, __typename: "Todo" as const, done } };
    void attempt(updateTodo({ variables: { id: todo.id, done }, optimisticResponse }));
  }
  return { todos: data?.todos ?? [], toggle, failed: failed || Boolean(error) };
}

function useNotes() {
  const { data, error } = useQuery(operations.NOTES);
  const [createNote] = useMutation(operations.CREATE_NOTE, {
    update(cache, { data: answer }) {
      if (!answer) return;
      cache.updateQuery({ query: operations.NOTES }, (old) => ({ notes: [...(old?.notes ?? []), answer.createNote] }));
    },
  });
  const outbox = useOutbox(useCallback((text) => createNote({ variables: { text } }), [createNote]));
  return { ...outbox, notes: data?.notes ?? [], failed: outbox.failed || Boolean(error) };
}

function useCounter() {
  const { data, error } = useQuery(operations.COUNTER);
  const { attempt, failed } = useAttempts();
  const [increment] = useMutation(operations.INCREMENT, {
    update(cache, { data: answer }) {
      if (answer) cache.writeQuery({ query: operations.COUNTER, data: { counter: answer.increment } });
    },
  });
  return { value: data?.counter.value, increment: () => attempt(increment()), failed: failed || Boolean(error) };
}

function useDetails() {
  const [watching, setWatching] = useState(false);
  const { attempt, failed } = useAttempts();
  const { data, error, stopPolling } = useQuery(operations.STATUS, watching ? { pollInterval: POLL_MS } : skipToken);
  const cached = useFragment({ fragment: operations.DETAIL_FIELDS, from: detailKeys });
  const tick = data?.status.value ?? 0;
  useEffect(() => {
    if (tick >= LAST_TICK) stopPolling();
  }, [tick, stopPolling]);
  return {
    tick,
    details: cached.data.flatMap((detail) => (detail?.id && detail.text ? { id: detail.id, text: detail.text } : [])),
    watch: () => setWatching(true),
    open: (id: string) => attempt(client.query({ query: operations.DETAIL, variables: { id } })),
    failed: failed || Boolean(error),
  };
}

export default { Provider, useSearch, useItems, usePanels, useTodos, useNotes, useCounter, useDetails } satisfies Layer;
