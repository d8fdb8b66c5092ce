// One library that is right about ordinary input and careless about the rest. Each fault spoils checks of its own.

/** Replaces a method by one that is given the old one first. */
function wrap(owner, name, wrapper) {
  const inner = owner[name];
  owner[name] = function (...values) {
    return wrapper.call(this, (...given) => Reflect.apply(inner, this, given), ...values);
  };
}

const isPlain = (value) => Object.getPrototypeOf(value ?? 0) === Object.prototype;
const isRelative = (address) => typeof address === "string" && /^\w+(\?|$)/.test(address);
const fromPage = (address) => (isRelative(address) ? new URL(address, location.href).href : address);
const requests = XMLHttpRequest.prototype;

// Ignores <base>.
wrap(globalThis, "fetch", (send, input, init) => send(fromPage(input), init));
wrap(requests, "open", (open, method, address, ...rest) => open(method, fromPage(address), ...rest));

// Takes another frame's Request for an address.
wrap(globalThis, "fetch", (send, input, init) => send(input instanceof Request ? input : String(input), init));

// Decodes addresses and cookies without expecting a stray percent sign.
wrap(globalThis, "fetch", (send, input, init) => {
  if (typeof input === "string") decodeURIComponent(input);
  return send(input, init);
});
wrap(History.prototype, "pushState", (push, state, title, address) => {
  decodeURIComponent(address);
  return push(state, title, address);
});
wrap(requests, "send", (send, body) => (decodeURIComponent(document.cookie), send(body)));

// Looks for a GraphQL operation in whatever is labelled JSON.
wrap(globalThis, "fetch", (send, input, init) => {
  if (init?.headers?.["content-type"] === "application/json") void JSON.parse(init.body).operationName;
  return send(input, init);
});

// Forgets keepalive, and lets a second argument take away the Request's signal.
wrap(globalThis, "fetch", (send, input, init) => send(input, init?.keepalive ? { ...init, keepalive: false } : init));
wrap(globalThis, "fetch", (send, input, init) =>
  send(input, input instanceof Request && isPlain(init) ? { signal: null, ...init } : init),
);

// Expects a Content-Type of every good answer, and remembers answers that must not be stored.
const remembered = new Map();
wrap(globalThis, "fetch", (send, input, init) => {
  if (remembered.has(input)) return Promise.resolve(remembered.get(input).clone());
  return send(input, init).then((response) => {
    if (response.ok) response.headers.get("content-type").split(";");
    if (typeof input === "string" && !init && input.includes("/echo/")) remembered.set(input, response.clone());
    return response;
  });
});

// Takes over two handlers, reads the text of failed requests, and trims header values.
wrap(requests, "send", function (send, body) {
  Object.assign(this, { onerror() {}, ontimeout() {} });
  this.addEventListener("load", () => this.status >= 500 && this.responseText);
  return send(body);
});
wrap(requests, "setRequestHeader", (set, name, value) => set(name, value.trim()));

// Drops a socket listener's options.
wrap(WebSocket.prototype, "addEventListener", (add, type, listener, options) =>
  add(type, listener, options?.once ? undefined : options),
);

// Replaces a constructor that few libraries touch.
const NativeParser = DOMParser;
globalThis.DOMParser = function () {
  return new NativeParser();
};
globalThis.DOMParser.prototype = NativeParser.prototype;

// Keeps later libraries from wrapping open.
const { open } = requests;
Object.defineProperty(requests, "open", { get: () => open, set() {} });

// Has a Promise that only claims the browser's own as its instances.
globalThis.Promise = class extends Promise {
  static [Symbol.hasInstance] = (value) => typeof value?.then === "function";
};

// Takes everything that is thrown for an Error.
addEventListener("unhandledrejection", (event) => void event.reason.message);

// Describes the targets of events as if all were HTML elements, and all keys had names.
document.addEventListener("click", ({ target }) => void target.className.split(" "), true);
document.addEventListener("keydown", ({ key }) => void key.toLowerCase(), true);
document.addEventListener("submit", ({ target }) => void target.id.trim(), true);

// Holds up links to report them.
document.addEventListener("click", (event) => event.target.download && event.preventDefault(), true);

// Reads what is logged.
wrap(console, "info", (write, ...values) => (values.forEach((value) => ({ ...value })), write(...values)));

// Loses a result and an argument.
wrap(Node.prototype, "insertBefore", (insert, node, before) => void insert(node, before));
wrap(Array, "from", (from, items) => from(items));

// No fault: it lets go of the nodes that came and went after five seconds.
if (globalThis.document) {
  new MutationObserver((changes) => setTimeout(() => changes, 5000)).observe(document, { childList: true, subtree: true });
}
