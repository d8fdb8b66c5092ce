import type { Readable } from "svelte/store";

export interface Item {
  id: string;
  name: string;
}

export interface Todo {
  id: string;
  title: string;
  done: boolean;
}

export interface TextEntry {
  id: string;
  text: string;
}

export interface SearchModel {
  results: Readable<Item[]>;
  search(query: string): void;
}

export interface ItemsModel {
  items: Readable<Item[]>;
  load(): void;
  /** Resolves to whether the item was stored. */
  create(name: string): Promise<boolean>;
}

export interface PanelsModel {
  left: Readable<string>;
  right: Readable<string>;
  load(): void;
}

export interface TodosModel {
  todos: Readable<Todo[]>;
  load(): void;
  toggle(todo: Todo): void;
}

export interface NotesModel {
  stored: Readable<TextEntry[]>;
  waiting: Readable<string[]>;
  load(): void;
  add(text: string): void;
  /** Sends the waiting notes, if the browser is online. */
  flush(): void;
}

export interface CounterModel {
  value: Readable<number>;
  load(): void;
  increment(): void;
}

export interface DetailsModel {
  tick: Readable<number>;
  details: Readable<TextEntry[]>;
  watch(): void;
  stopWatching(): void;
  open(id: string): void;
}

export interface Layer {
  /** True once any request has failed. */
  failed: Readable<boolean>;
  search: SearchModel;
  items: ItemsModel;
  panels: PanelsModel;
  todos: TodosModel;
  notes: NotesModel;
  counter: CounterModel;
  details: DetailsModel;
}

/** What `layers/<id>/index.ts` exports. It is also called for each server render, so it must send nothing. */
export interface LayerModule {
  createLayer(): Layer;
}
