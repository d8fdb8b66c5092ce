export type Named = { id: string; name: string };
export type Entry = { id: string; text: string };
export type Todo = { id: string; title: string; done: boolean };
export type Count = { value: number };

/** The default export of a layer's index.js. A layer leaves out the calls of views that it does not offer. */
export interface Layer {
  search(q: string): Promise<Named[]>;
  items(): Promise<Named[]>;
  createItem(name: string): Promise<Named>;
  panel(id: string): Promise<Entry>;
  todos(): Promise<Todo[]>;
  updateTodo(id: string, done: boolean): Promise<Todo>;
  notes(): Promise<Entry[]>;
  createNote(text: string): Promise<Entry>;
  counter(): Promise<Count>;
  increment(): Promise<Count>;
  detail(id: string): Promise<Entry>;
  /** Reports each tick until the returned function is called. */
  watchStatus(onTick: (tick: number) => void, onFailure: () => void): () => void;
}

/** Builds a view's nodes and starts its loading. `fail` shows the error message. */
export type View = (layer: Layer, fail: () => void) => Node[];
