import type { Count, Entry, Named, Todo } from "./layer";

async function request<Answer>(path: string, method = "GET", body?: object): Promise<Answer> {
  const payload = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, ...payload });
  // A request stays open until its body is read, so a failure's is read too.
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}`);
  return JSON.parse(text);
}

/** The REST routes, for layers whose library brings no client of its own. */
export const api = {
  search: (q: string) => request<Named[]>(`search?${new URLSearchParams({ q })}`),
  items: () => request<Named[]>("items"),
  createItem: (name: string) => request<Named>("items", "POST", { name }),
  panel: (id: string) => request<Entry>(`panels/${id}`),
  todos: () => request<Todo[]>("todos"),
  updateTodo: (id: string, done: boolean) => request<Todo>(`todos/${id}`, "PATCH", { done }),
  notes: () => request<Entry[]>("notes"),
  createNote: (text: string) => request<Entry>("notes", "POST", { text }),
  counter: () => request<Count>("counter"),
  increment: () => request<Count>("counter/increment", "POST"),
  detail: (id: string) => request<Entry>(`details/${id}`),
  status: () => request<Count>("status"),
};
