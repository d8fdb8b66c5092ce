import type { ComponentType, ReactNode } from "react";

export type Named = { id: string; name: string };
export type Entry = { id: string; text: string };
export type Todo = { id: string; title: string; done: boolean };
export type Count = { value: number };

export const DETAIL_IDS = ["1", "2", "3", "4", "5", "6"];
export const POLL_MS = 250;
export const LAST_TICK = 8;

type Hook<Model> = () => Model & { failed: boolean };

/** The default export of a layer's index.ts or index.tsx: one hook for each kind of data. No action may reject. */
export interface Layer {
  Provider?: ComponentType<{ children: ReactNode }>;
  useSearch: Hook<{ results: Named[]; search(q: string): void }>;
  /** `create` resolves to whether the item was stored. */
  useItems: Hook<{ items: Named[]; create(name: string): Promise<boolean> }>;
  usePanels: Hook<{ left?: Entry; right?: Entry; load(): void }>;
  useTodos: Hook<{ todos: Todo[]; toggle(todo: Todo): void }>;
  useNotes: Hook<{ notes: Entry[]; waiting: string[]; add(text: string): void }>;
  useCounter: Hook<{ value?: number; increment(): void }>;
  /** `details` may be in any order. */
  useDetails: Hook<{ tick: number; details: Entry[]; watch(): void; open(id: string): void }>;
}
