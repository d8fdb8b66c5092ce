// Runs before the scripts of a page or a frame, and undoes some of what the subject does there: it puts native members
// back, and keeps the subject from adding a listener or an element.
import { apply, getOwnPropertyDescriptor, getPrototypeOf, isSame, nameOf, ownKeys, snapshot } from "./members.js";

/** Gives the stack from which each listener and element came, by its name. @param {string[]} names @param {() => boolean} isStarting */
function watchAdditions(names, isStarting) {
  /** @type {Record<string, string>} */
  const stacks = {};
  /** Whether to leave it out. @param {string} name */
  function isRefused(name) {
    const frames = String(new Error().stack).split("\n").filter((line) => /https?:/.test(line));
    // The app's own calls may pass through a wrapper of the subject's.
    if (!isStarting() && !(frames.length && frames.every((line) => line.includes("compat-subject")))) return false;
    stacks[name] ??= frames.join("\n");
    return names.includes(name);
  }
  /** @param {any} holder @param {string} member @param {(target: any, first: any) => string | false} nameFor */
  function watch(holder, member, nameFor) {
    holder[member] = new Proxy(holder[member], {
      apply: (native, target, values, name = nameFor(target ?? window, values[0])) => (name && isRefused(name) ? values[0] : apply(native, target, values)),
    });
  }
  const isThePages = (/** @type {unknown} */ target) => [window, document, document.documentElement, document.head, document.body].some((each) => each === target);
  watch(EventTarget.prototype, "addEventListener", (target, type) => typeof type === "string" && isThePages(target) && `${type} listener`);
  const element = (/** @type {any} */ parent, /** @type {any} */ node) =>
    isThePages(parent) && node instanceof Element && node.localName !== "script" && `${node.localName}${/^[a-z_-]+$/i.test(node.id) ? `#${node.id}` : ""} element`;
  for (const member of ["appendChild", "insertBefore"]) watch(Node.prototype, member, element);
  for (const member of ["append", "prepend"]) watch(Element.prototype, member, element);
  return stacks;
}

/** Gives each proxy's handler, which is where its author's code is. */
function watchProxies() {
  const handlers = new WeakMap();
  globalThis.Proxy = new Proxy(Proxy, {
    construct(Native, [target, handler]) {
      const made = new Native(target, handler);
      handlers.set(made, handler);
      return made;
    },
  });
  return handlers;
}

/** @param {string[]} names */
export function undo(names) {
  if (!location.protocol.startsWith("http")) return;
  let isStarting = false;
  const stacks = watchAdditions(names, () => isStarting);
  const handlers = watchProxies();
  const [before, { defineProperty, deleteProperty }, { toString }] = [snapshot(window), Reflect, Function.prototype];
  /** By each patched member's name: the text of its patch. @type {Record<string, string>} */
  const texts = {};

  /** @param {PropertyDescriptor | undefined} member */
  function textOf(member) {
    const given = member?.value ?? member?.set ?? member?.get;
    const patch = handlers.get(given)?.apply ?? handlers.get(given)?.construct ?? given;
    return typeof patch === "function" ? apply(toString, patch, []) : "";
  }

  function restore() {
    for (const [path, { object, members }] of before) {
      for (const key of new Set([...ownKeys(members), ...ownKeys(object)])) {
        const native = getOwnPropertyDescriptor(members, key)?.value;
        // The globals that are only added are the subject's own, or the app's.
        const isItsOwn = !native && object === window && !(key in getPrototypeOf(window));
        if (isItsOwn || isSame(native, getOwnPropertyDescriptor(object, key))) continue;
        texts[nameOf(path, key)] ??= textOf(getOwnPropertyDescriptor(object, key));
        if (!names.includes(nameOf(path, key))) continue;
        if (native) defineProperty(object, key, native);
        else deleteProperty(object, key);
      }
    }
    return { texts, stacks };
  }

  const harness = Reflect.get(globalThis, "__compat") ?? {};
  const { mark } = harness;
  harness.mark = (/** @type {string} */ moment) => {
    mark(moment);
    isStarting = moment === "before";
    if (moment === "after") restore();
  };
  // A subject may patch late, and each page of a flow starts it again.
  for (const type of names.length ? ["load", "pointerdown", "keydown"] : []) addEventListener(type, restore, { capture: type !== "load", once: true });
  Object.defineProperty(globalThis, "__compatRestore", { value: restore });
}
