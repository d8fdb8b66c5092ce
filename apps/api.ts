export type Item = { id: string; name: string };
export type Entry = { id: string; text: string };
export type Todo = { id: string; title: string; done: boolean };
export type Count = { value: number };

export const POLL_INTERVAL_MS = 250;
export const LAST_TICK = 8;

async function request<T>(method: string, path: string, body?: object): Promise<T> {
  const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, ...json });
  // Read before the status is checked, so that a failed request is not left open.
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} /api/${path} answered ${response.status}`);
  return JSON.parse(text) as T;
}

export const api = {
  search: (query: string) => request<Item[]>("GET", `search?q=${encodeURIComponent(query)}`),
  items: () => request<Item[]>("GET", "items"),
  createItem: (name: string) => request<Item>("POST", "items", { name }),
  panel: (id: string) => request<Entry>("GET", `panels/${id}`),
  todos: () => request<Todo[]>("GET", "todos"),
  updateTodo: (id: string, done: boolean) => request<Todo>("PATCH", `todos/${id}`, { done }),
  notes: () => request<Entry[]>("GET", "notes"),
  createNote: (text: string) => request<Entry>("POST", "notes", { text }),
  counter: () => request<Count>("GET", "counter"),
  increment: () => request<Count>("POST", "counter/increment"),
  detail: (id: string) => request<Entry>("GET", `details/${id}`),
  status: () => request<Count>("GET", "status"),
};
