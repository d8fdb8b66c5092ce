import type { Accessor } from "solid-js";
import type { Entry, Item, Todo } from "./api";

/**
 * The default export of `layers/<name>/index.ts`: the primitives behind the views.
 * An action that returns a promise rejects when its request fails; all other work calls `reportFailure`.
 */
export interface Layer {
  createSearch(query: Accessor<string>): Accessor<Item[]>;
  createItems(): { items: Accessor<Item[]>; create(name: string): Promise<void> };
  createPanel(id: string): { text: Accessor<string>; load(): void };
  createTodos(): { todos: Accessor<Todo[]>; toggle(todo: Todo): Promise<void> };
  createNotes(): { stored: Accessor<Entry[]>; waiting: Accessor<string[]>; add(text: string): void };
  createCounter(): { value: Accessor<number>; increment(): Promise<void> };
  createDetail(id: string): { detail: Accessor<Entry | undefined>; load(): void };
  createStatus(): { tick: Accessor<number>; watch(): void };
}

export type ViewProps = { layer: Layer };
