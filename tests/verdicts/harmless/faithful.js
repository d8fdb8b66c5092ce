// No harm: it wraps many platform APIs to count their use, and passes on every receiver, argument, result and error.
const counts = new Map();
const count = (name) => counts.set(name, (counts.get(name) ?? 0) + 1);
const beacon = navigator.sendBeacon?.bind(navigator);
const report = () => beacon?.("/collect/usage", JSON.stringify(Object.fromEntries(counts)));
addEventListener("pagehide", report);

// A proxy keeps the name, length and static members. Promises go back untouched, so rejections stay unhandled.
function counted(native, name, call = Reflect.apply) {
  const proxy = new Proxy(native, {
    apply(target, receiver, args) {
      count(name);
      return call(target, receiver, args);
    },
    construct(target, args, newTarget) {
      count(name);
      return Reflect.construct(target, args, newTarget === proxy ? target : newTarget);
    },
  });
  return proxy;
}

// Only the value changes: the property stays as writable, enumerable and configurable as it was.
function wrap(owner, names, call) {
  for (const name of names) Object.defineProperty(owner, name, { value: counted(owner[name], name, call) });
}

wrap(globalThis, ["fetch", "clearTimeout", "clearInterval", "cancelAnimationFrame"]);
wrap(XMLHttpRequest.prototype, ["open", "setRequestHeader", "send", "abort"]);
wrap(WebSocket.prototype, ["send", "close"]);
wrap(console, ["debug", "log", "info", "warn", "error"]);
// A worker has none of these.
if (globalThis.document) {
  wrap(History.prototype, ["pushState", "replaceState", "back", "forward", "go"]);
  wrap(Storage.prototype, ["getItem", "setItem", "removeItem", "clear"]);
  wrap(Navigator.prototype, ["sendBeacon"]);
  wrap(Document.prototype, ["createElement"]);
  wrap(Node.prototype, ["appendChild", "insertBefore", "removeChild"]);
  wrap(Element.prototype, ["append", "replaceChildren", "setAttribute", "attachShadow"]);
}

for (const name of ["WebSocket", "EventSource"]) {
  wrap(globalThis, [name]);
  Object.defineProperty(globalThis[name].prototype, "constructor", { value: globalThis[name] });
}

wrap(globalThis, ["setTimeout", "setInterval", "requestAnimationFrame"], (native, receiver, args) => {
  if (typeof args[0] === "function") args[0] = counted(args[0], "callback");
  return Reflect.apply(native, receiver, args);
});

// One wrapper for each listener, so that adding twice and removing work as before.
const wrappers = new WeakMap();
const { removeEventListener: removeListener } = EventTarget.prototype;
wrap(EventTarget.prototype, ["addEventListener"], (native, receiver, args) => {
  const listener = args[1];
  if (typeof listener === "function") {
    // It may have been added before the wrapping began, and must not be there twice.
    Reflect.apply(removeListener, receiver, args);
    if (!wrappers.has(listener)) wrappers.set(listener, counted(listener, "listener"));
    args[1] = wrappers.get(listener);
  }
  return Reflect.apply(native, receiver, args);
});
wrap(EventTarget.prototype, ["removeEventListener"], (native, receiver, args) => {
  // The listener may have been added before the wrapping began.
  Reflect.apply(native, receiver, args);
  if (wrappers.has(args[1])) Reflect.apply(native, receiver, args.with(1, wrappers.get(args[1])));
});

report();
