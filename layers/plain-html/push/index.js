/** @import { Layer } from "../../src/layer.js" */

/** @type {Map<number, {resolve: (data: any) => void, reject: (error: Error) => void}>} */
const pending = new Map();
let lastId = 0;

const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/socket`);
socket.addEventListener("message", (event) => {
  const { id, status, data } = JSON.parse(event.data);
  const caller = pending.get(id);
  pending.delete(id);
  if (status < 400) caller?.resolve(data);
  else caller?.reject(new Error(`Call ${id} answered ${status}`));
});
socket.addEventListener("close", () => {
  for (const caller of pending.values()) caller.reject(new Error("The socket closed"));
  pending.clear();
});

// The view mounts after the handshake, so that no call's timing depends on it.
await new Promise((resolve) => {
  socket.addEventListener("open", resolve);
  socket.addEventListener("close", resolve);
});

/** @param {string} op @param {object} args @returns {Promise<any>} */
function call(op, args = {}) {
  return new Promise((resolve, reject) => {
    if (socket.readyState !== WebSocket.OPEN) throw new Error("The socket is not open");
    const id = ++lastId;
    pending.set(id, { resolve, reject });
    socket.send(JSON.stringify({ id, op, args }));
  });
}

/** @satisfies {Partial<Layer>} */
const layer = {
  search: (q) => call("search", { q }),
  items: () => call("items"),
  createItem: (name) => call("createItem", { name }),
  panel: (id) => call("panel", { id }),
  todos: () => call("todos"),
  updateTodo: (id, done) => call("updateTodo", { id, done }),
  detail: (id) => call("detail", { id }),
  watchStatus(onTick, onFailure) {
    const stream = new EventSource("/api/status/stream");
    stream.addEventListener("message", (event) => onTick(JSON.parse(event.data).value));
    stream.addEventListener("error", () => {
      // Left open, the stream would reconnect by itself.
      stream.close();
      onFailure();
    });
    return () => stream.close();
  },
};

export default layer;
