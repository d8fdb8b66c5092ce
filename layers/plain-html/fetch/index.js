/** @import { Layer } from "../../src/layer.js" */

const POLL_MS = 250;

/** @param {string} path @param {string} [method] @param {object} [body] */
async function request(path, method = "GET", body) {
  const payload = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, ...payload });
  // A request stays open until its body is read, so a failure's is read too.
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}`);
  return JSON.parse(text);
}

/** @satisfies {Layer} */
const layer = {
  search: (q) => request(`search?${new URLSearchParams({ q })}`),
  items: () => request("items"),
  createItem: (name) => request("items", "POST", { name }),
  panel: (id) => request(`panels/${id}`),
  todos: () => request("todos"),
  updateTodo: (id, done) => request(`todos/${id}`, "PATCH", { done }),
  notes: () => request("notes"),
  createNote: (text) => request("notes", "POST", { text }),
  counter: () => request("counter"),
  increment: () => request("counter/increment", "POST"),
  detail: (id) => request(`details/${id}`),
  watchStatus(onTick, onFailure) {
    const poll = () => request("status").then((status) => onTick(status.value), onFailure);
    const timer = setInterval(poll, POLL_MS);
    void poll();
    return () => clearInterval(timer);
  },
};

export default layer;
