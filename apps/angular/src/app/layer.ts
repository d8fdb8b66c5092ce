import { type EnvironmentProviders, InjectionToken, type Provider, type Signal } from "@angular/core";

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
  results: Signal<Item[]>;
  search(query: string): void;
}

export interface ItemsModel {
  items: Signal<Item[]>;
  load(): void;
  /** Resolves to whether the item was stored. */
  create(name: string): Promise<boolean>;
}

export interface PanelsModel {
  left: Signal<string>;
  right: Signal<string>;
  load(): void;
}

export interface TodosModel {
  todos: Signal<Todo[]>;
  load(): void;
  toggle(todo: Todo): void;
}

export interface NotesModel {
  stored: Signal<TextEntry[]>;
  waiting: Signal<string[]>;
  load(): void;
  add(text: string): void;
  /** Sends the waiting notes, if the browser is online. */
  flush(): void;
}

export interface CounterModel {
  value: Signal<number>;
  load(): void;
  increment(): void;
}

export interface DetailsModel {
  tick: Signal<number>;
  details: Signal<TextEntry[]>;
  watch(): void;
  stopWatching(): void;
  open(id: string): void;
}

export interface Layer {
  /** True once any request has failed. */
  failed: Signal<boolean>;
  search: SearchModel;
  items: ItemsModel;
  panels: PanelsModel;
  todos: TodosModel;
  notes: NotesModel;
  counter: CounterModel;
  details: DetailsModel;
}

/** A layer is also constructed for each server render, so it must send nothing until a view asks. */
export const LAYER = new InjectionToken<Layer>("Layer");

/** What `layers/<id>/index.ts` exports: providers that include one for `LAYER`. */
export interface LayerModule {
  providers: (Provider | EnvironmentProviders)[];
}
