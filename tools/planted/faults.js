// Small faults that do not depend on each other. Each is named by its member and by what it changes.

/** @param {any} holder @param {string} name @param {(call: (...args: any[]) => any, args: any[], self: any) => unknown} change */
function patch(holder, name, change) {
  holder[name] = new Proxy(holder[name], { apply: (native, self, args) => change((...given) => Reflect.apply(native, self, given), args, self) });
}

/** @param {(options: any) => object | false} changed */
const inFetch = (changed) => () =>
  patch(window, "fetch", (call, args) => {
    const change = args[1]?.constructor === Object && changed(args[1]);
    return change ? call(args[0], { ...args[1], ...change }) : call(...args);
  });

/** @param {any} holder @param {string} name @param {number} count */
const keepsArguments = (holder, name, count) => () => patch(holder, name, (call, args) => call(...args.slice(0, count)));

/** @param {any} holder @param {string} name @param {(result: any) => unknown} changed */
const changesResult = (holder, name, changed) => () => patch(holder, name, (call, args) => changed(call(...args)));

/** @param {any} holder @param {string} name @param {(first: any) => boolean} when */
const throws = (holder, name, when) => () =>
  patch(holder, name, (call, args) => {
    if (when(args[0])) throw new RangeError("planted");
    return call(...args);
  });

const isText = (/** @type {unknown} */ value) => typeof value === "string";

/** @type {Record<string, () => void>} */
export const FAULTS = {
  "fetch method": inFetch(({ method }) => method === "PUT" && { method: "POST" }),
  "fetch body": inFetch(({ body }) => isText(body) && { body: `${body}!` }),
  "fetch headers": inFetch(({ headers }) => headers?.constructor === Object && { headers: {} }),
  "send body": () => patch(XMLHttpRequest.prototype, "send", (call, args) => (isText(args[0]) ? call(args[0].toUpperCase()) : call(...args))),
  "send throws": throws(XMLHttpRequest.prototype, "send", (body) => body instanceof Blob),
  "setRequestHeader headers": () => patch(XMLHttpRequest.prototype, "setRequestHeader", (call, args) => call(...args.map((each, at) => (at && isText(each) ? `${each}x` : each)))),
  "sendBeacon body": keepsArguments(Navigator.prototype, "sendBeacon", 1),
  "toggle result": keepsArguments(DOMTokenList.prototype, "toggle", 1),
  "cloneNode result": keepsArguments(Node.prototype, "cloneNode", 0),
  "setTimeout result": keepsArguments(window, "setTimeout", 2),
  "padStart result": keepsArguments(String.prototype, "padStart", 1),
  "pushState result": () => patch(History.prototype, "pushState", (call, args) => call(...args.map((each, at) => (at ? each : null)))),
  "getItem result": changesResult(Storage.prototype, "getItem", (value) => value && `${value} `),
  "btoa result": changesResult(window, "btoa", (text) => text.toLowerCase()),
  "closest result": changesResult(Element.prototype, "closest", (found) => found ?? undefined),
  "structuredClone result": changesResult(window, "structuredClone", (copy) => (Array.isArray(copy) ? { ...copy } : typeof copy === "number" ? `${copy}` : copy)),
  "structuredClone throws": throws(window, "structuredClone", (value) => value === null),
  "attachShadow throws": throws(Element.prototype, "attachShadow", (options) => options?.mode === "closed"),
  "createElement throws": throws(Document.prototype, "createElement", (tag) => tag === "b"),
  "paste listener": () => addEventListener("paste", (event) => event.isTrusted && event.preventDefault(), true),
  "contextmenu listener": () => addEventListener("contextmenu", (event) => event.isTrusted && event.preventDefault(), true),
};
