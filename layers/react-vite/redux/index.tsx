import { useCallback, useState, type ReactNode } from "react";
import { Provider as StoreProvider, shallowEqual, useDispatch, useSelector } from "react-redux";
import { DETAIL_IDS, LAST_TICK, POLL_MS, type Layer } from "../../layer";
import { useOutbox } from "../../useOutbox";
import { service } from "./service";
import { searchCities, store, type State } from "./store";

const useAppDispatch = useDispatch.withTypes<typeof store.dispatch>();
const useAppSelector = useSelector.withTypes<State>();
const useFailed = () => useAppSelector((state) => state.failed);

const detailSelectors = DETAIL_IDS.map((id) => service.endpoints.detail.select(id));
const selectDetails = (state: State) => detailSelectors.flatMap((select) => select(state).data ?? []);

function Provider({ children }: { children: ReactNode }) {
  return <StoreProvider store={store}>{children}</StoreProvider>;
}

function useSearch() {
  const dispatch = useAppDispatch();
  const results = useAppSelector((state) => state.results);
  return { results, search: (q: string) => dispatch(searchCities(q)), failed: useFailed() };
}

function useItems() {
  const { data = [] } = service.useItemsQuery();
  const [createItem] = service.useCreateItemMutation();
  return { items: data, create: async (name: string) => !(await createItem(name)).error, failed: useFailed() };
}

function usePanels() {
  const [loadLeft, left] = service.useLazyPanelQuery();
  const [loadRight, right] = service.useLazyPanelQuery();
  function load() {
    void loadLeft("left");
    void loadRight("right");
  }
  return { left: left.data, right: right.data, load, failed: useFailed() };
}

function useTodos() {
  const { data = [] } = service.useTodosQuery();
  const [toggle] = service.useToggleTodoMutation();
  return { todos: data, toggle, failed: useFailed() };
}

function useNotes() {
  const { data = [] } = service.useNotesQuery();
  const [createNote] = service.useCreateNoteMutation();
  const { waiting, add } = useOutbox(useCallback((text) => createNote(text).unwrap(), [createNote]));
  return { notes: data, waiting, add, failed: useFailed() };
}

function useCounter() {
  const { data } = service.useCounterQuery();
  const [increment] = service.useIncrementMutation();
  return { value: data?.value, increment: () => increment(), failed: useFailed() };
}

function useDetails() {
  const dispatch = useAppDispatch();
  const [watching, setWatching] = useState(false);
  const tick = service.endpoints.status.useQueryState().data?.value ?? 0;
  service.useStatusQuery(undefined, { skip: !watching, pollingInterval: tick < LAST_TICK ? POLL_MS : 0 });
  return {
    tick,
    details: useAppSelector(selectDetails, shallowEqual),
    watch: () => setWatching(true),
    open: (id: string) => dispatch(service.endpoints.detail.initiate(id)),
    failed: useFailed(),
  };
}

export default { Provider, useSearch, useItems, usePanels, useTodos, useNotes, useCounter, useDetails } satisfies Layer;
