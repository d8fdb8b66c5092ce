// Runs before the page's scripts, and later tells what has changed in the platform. Such a page is never compared,
// so it may be watched with patches of our own.
import { apply, found, getOwnPropertyDescriptor, getPrototypeOf, isSame, nameOf, objectAt, ownKeys, snapshot } from "./members.js";

/** @typedef {{ name: string, change: string, shape: string, is_late?: boolean }} Patch */

const OF_EVERY_FUNCTION = new Set(["name", "length", "prototype", "arguments", "caller"]);

/** @param {PropertyDescriptor} member */
const shapeOf = ({ value, get, set }) => (set ? "accessor" : get ? "getter" : typeof value === "function" ? "function" : "value");

/** @param {any} realm @param {ReturnType<typeof snapshot>} before */
function patchesSince(realm, before) {
  /** @type {Patch[]} */
  const patches = [];
  const earlier = new Map([...before.values()].map(({ object, members }) => [object, members]));
  /** As it was then, where that is known. @param {any} object @param {string | symbol} key @returns {PropertyDescriptor | undefined} */
  function inherited(object, key) {
    const parent = getPrototypeOf(object);
    const members = earlier.get(parent);
    return parent ? ((members ? getOwnPropertyDescriptor(members, key)?.value : getOwnPropertyDescriptor(parent, key)) ?? inherited(parent, key)) : undefined;
  }
  for (const [path, { object, members }] of before) {
    // Where a global was replaced, its members are those of what stands there now.
    const holder = objectAt(realm, path) ?? object;
    for (const key of new Set([...ownKeys(members), ...(holder === object ? ownKeys(object) : [])])) {
      if (key === "constructor" || (typeof object === "function" && OF_EVERY_FUNCTION.has(String(key))) || /^(\d+|__compat.*)$/.test(String(key))) continue;
      const [was, now] = [getOwnPropertyDescriptor(members, key)?.value, found(holder, key)];
      if (isSame(was, now)) continue;
      const native = was ?? inherited(object, key);
      const isSetting = was?.writable && Object(was.value) !== was.value;
      const change = !native ? "added" : !was ? "hidden" : !now ? "removed" : isSetting ? "set" : "replaced";
      if (typeof key === "symbol" && (change === "added" || key === Symbol.toStringTag)) continue;
      patches.push({ name: nameOf(path, key), change, shape: shapeOf(native ?? now ?? {}) });
    }
  }
  return patches;
}

/** In a frame, a function that the page made is a patch, however early it came. @param {any} frame */
function patchesIn(frame) {
  const isThePages = (/** @type {unknown} */ part) => part instanceof Function;
  return [...snapshot(frame)].flatMap(([path, { object, members }]) =>
    ownKeys(members)
      .filter((key) => key !== "constructor" && [members[key].value, members[key].get, members[key].set].some(isThePages))
      .filter((key) => found(objectAt(window, path) ?? object, key) && !String(key).startsWith("_"))
      .map((key) => ({ name: `frame:${nameOf(path, key)}`, change: "replaced", shape: shapeOf(members[key]) })),
  );
}

/** The names in the page and its storage, but for those of the app's own elements and style sheets. @param {string} root */
function namesInUse(root) {
  const elements = [...document.querySelectorAll("*")].filter((each) => !each.closest(root));
  const sheets = [...document.adoptedStyleSheets, ...[...document.styleSheets].filter((sheet) => !sheet.href)];
  const selectors = sheets.flatMap((sheet) => [...sheet.cssRules].map((rule) => Reflect.get(rule, "selectorText") ?? ""));
  /** @type {Record<string, string[]>} */
  const byKind = {
    id: [...elements.map((each) => each.getAttribute("id") ?? ""), ...(selectors.join().match(/(?<=#)[\w-]+/g) ?? [])],
    class: [...elements.flatMap((each) => [...each.classList]), ...(selectors.join().match(/(?<=\.)[\w-]+/g) ?? [])],
    local: Object.keys(localStorage),
    session: Object.keys(sessionStorage),
    cookie: document.cookie.split("; ").map((cookie) => cookie.split("=")[0]),
  };
  return Object.entries(byKind).flatMap(([kind, names]) => names.filter(Boolean).map((name) => `${kind}:${name}`));
}

/** @param {string} root */
export function watchFootprint(root) {
  const [listeners, observers, handlers, defined] = [new Set(), new Set(), new Set(), new Set()];
  const placeOf = (/** @type {any} */ target) => (!target || target === window ? "window" : target === document ? "document" : target.nodeType ? "element" : null);
  /** @param {any} holder @param {string} name @param {(target: unknown, first: any) => unknown} note */
  function spy(holder, name, note) {
    holder[name] = new Proxy(holder[name], { apply: (native, target, values) => (note(target, values[0]), apply(native, target, values)) });
  }
  spy(EventTarget.prototype, "addEventListener", (target, type) => placeOf(target) && listeners.add(`${placeOf(target)}:${type}`));
  for (const name of ["Mutation", "Resize", "Intersection", "Performance", "Reporting"].map((kind) => `${kind}Observer`)) {
    if (name in window) spy(Reflect.get(window, name).prototype, "observe", () => observers.add(name));
  }
  spy(CustomElementRegistry.prototype, "define", (_, name) => defined.add(`element:${name}`));
  // A handler that is only cleared, or set for a while, takes the app's away too.
  for (const [place, target, holder] of /** @type {const} */ ([["window", window, window], ["document", document, Document.prototype]])) {
    for (const key of Object.keys(holder).filter((each) => /^on[a-z]+$/.test(each))) {
      const member = /** @type {any} */ (getOwnPropertyDescriptor(holder, key));
      if (!member.set) continue;
      spy(member, "set", (own) => (own ?? window) === target && handlers.add(`${place}.${key}`) && listeners.add(`${place}:${key.slice(2)}`));
      Object.defineProperty(holder, key, member);
    }
  }
  const before = snapshot(window);
  const wait = ((native) => (/** @type {number} */ ms) => new Promise((resolve) => native(resolve, ms)))(setTimeout);

  /** Uses the page as an app would, since some patches wait for a first use. @param {number} lateMs */
  async function read(lateMs) {
    for (const path of ["document.documentElement", "document.head", "document.body"]) before.set(path, { object: objectAt(window, path), members: {} });
    const early = new Set(patchesSince(window, before).map(({ name }) => name));
    const stage = document.body.appendChild(document.createElement("div"));
    stage.innerHTML = "<form><input><select></select></form><a href=#a>a</a><canvas></canvas><video></video><iframe></iframe><p></p>";
    const uses = [
      () => stage.querySelector("p")?.attachShadow({ mode: "open" }),
      () => stage.querySelector("canvas")?.getContext("2d"),
      () => fetch("/__compat/blank"),
      () => ((request) => (request.open("GET", "/__compat/blank"), request.send()))(new XMLHttpRequest()),
      () => history.pushState(null, "", "?used"),
    ];
    await Promise.allSettled([wait(lateMs), ...uses.map(async (use) => void use())]);
    const members = patchesSince(window, before).map((patch) => ({ ...patch, is_late: !early.has(patch.name) }));
    const frame = stage.querySelector("iframe")?.contentWindow;
    const [entry = {}] = Reflect.get(globalThis, "__compat").entries;
    return {
      members: [...members, ...(frame ? patchesIn(frame) : [])],
      listeners: [...listeners],
      observers: [...observers],
      handlers: [...handlers],
      names: [...new Set([...defined, ...namesInUse(root)])],
      exports: ["start", "stop"].filter((name) => typeof entry[name] === "function"),
    };
  }
  Object.defineProperty(globalThis, "__compatFootprint", { value: read });
}
