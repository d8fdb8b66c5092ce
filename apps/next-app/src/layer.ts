import type { Entry, Item, Todo } from "./api";

/**
 * The default export of `layers/<name>/index.ts`: the hooks behind the views.
 * A failed action rejects; a failed load calls `reportFailure`.
 */
export interface Layer {
  useSearch(query: string): Item[];
  useItems(): { items: Item[]; create(name: string): Promise<void> };
  usePanel(id: string): { text: string; load(): Promise<unknown> };
  useTodos(): { todos: Todo[]; toggle(todo: Todo): Promise<void> };
  useNotes(): { stored: Entry[]; waiting: string[]; add(text: string): void };
  useCounter(): { value: number; increment(): Promise<void> };
  useDetail(id: string): Entry | undefined;
  useTick(watching: boolean): number;
}

export type ViewProps = { layer: Layer };
