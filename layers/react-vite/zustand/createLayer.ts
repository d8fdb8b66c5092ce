import { useEffect } from "react";
import { create } from "zustand";
import { devtools, type DevtoolsOptions } from "zustand/middleware";
import type { Layer } from "../../layer";
import { initialState, type State } from "./store";

export function createLayer(options: DevtoolsOptions): Layer {
  const useStore = create<State>()(devtools(initialState, options));
  const { loadItems, loadTodos, loadNotes, loadCounter, flushNotes } = useStore.getState();

  function useLoadedStore(load: () => Promise<unknown>) {
    useEffect(() => void load(), [load]);
    return useStore();
  }

  return {
    useSearch: () => useStore(),
    useItems: () => useLoadedStore(loadItems),
    useTodos: () => useLoadedStore(loadTodos),
    useCounter: () => useLoadedStore(loadCounter),
    useDetails: () => useStore(),
    usePanels() {
      const { left, right, loadPanels, failed } = useStore();
      return { left, right, load: loadPanels, failed };
    },
    useNotes() {
      const { notes, waiting, addNote, failed } = useLoadedStore(loadNotes);
      useEffect(() => {
        window.addEventListener("online", flushNotes);
        return () => window.removeEventListener("online", flushNotes);
      }, []);
      return { notes, waiting, add: addNote, failed };
    },
  };
}
