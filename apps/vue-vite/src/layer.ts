import type { Plugin } from "vue";
import type { Entry, Item, Todo } from "./api";

type Loadable = { load(): Promise<void> };

/**
 * The default export of `layers/<name>/index.ts`: composables that return the reactive objects behind the views.
 * An action rejects when its request fails; work in the background calls `reportFailure`.
 */
export interface Layer {
  plugin?: Plugin;
  useSearch(): { results: Item[]; search(query: string): Promise<void> };
  useItems(): Loadable & { items: Item[]; create(name: string): Promise<void> };
  usePanels(): { texts: Record<string, string>; load(id: string): Promise<void> };
  useTodos(): Loadable & { todos: Todo[]; toggle(todo: Todo): Promise<void> };
  useNotes(): Loadable & { stored: Entry[]; waiting: string[]; add(text: string): void };
  useCounter(): Loadable & { value: number; increment(): Promise<void> };
  useDetails(): { details: Entry[]; open(id: string): Promise<void> };
  useStatus(): { tick: number; watch(): void };
}
