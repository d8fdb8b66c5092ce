// Which events an element waits for. It runs in the page's own world, since frameworks keep their handlers there.

const HANDLERS = ["click", "dblclick", "contextmenu", "mouseenter", "mouseover", "mousedown", "pointerdown", "keydown", "keyup", "wheel", "dragstart", "drop", "pointermove", "mousemove"];
/** An element that listens for more kinds than this hands them on, as React's root does. */
const MOST_OWN_KINDS = 25;

/** @type {WeakMap<object, Set<string>>} */
const listened = new WeakMap();

export function watchListeners() {
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target, values) {
      const result = Reflect.apply(add, target, values);
      listened.set(target ?? window, (listened.get(target ?? window) ?? new Set()).add(String(values[0])));
      return result;
    },
  });
}

/** Those that React, Svelte and Solid keep on the element. @param {any} element @returns {string[]} */
const ofFrameworks = (element) =>
  Object.keys(element).flatMap((key) => {
    if (/^__react(Props|EventHandlers)/.test(key)) {
      const handlers = Object.keys(element[key] ?? {}).filter((name) => /^on[A-Z]/.test(name) && element[key][name]);
      return handlers.map((name) => name.slice(2).toLowerCase().replace("doubleclick", "dblclick"));
    }
    return /^(__|\$\$)[a-z]+$/.test(key) ? [key.slice(2)] : [];
  });

/** jQuery's handlers that wait on the document for a selector. @returns {[string, string][]} */
export function delegated() {
  const read = Reflect.get(window, "jQuery")?._data;
  const handlers = [document, document.body].flatMap((holder) => Object.values(read?.(holder, "events") ?? {}).flat());
  return handlers.flatMap(({ selector, origType }) => (selector && CSS.supports(`selector(:is(${selector}))`) ? [[`:is(${selector})`, origType]] : []));
}

/** @param {any} target @param {[string, string][]} bySelector */
export function eventsOf(target, bySelector = []) {
  const added = [...(listened.get(target) ?? [])];
  if (target.nodeType === 1 && added.length > MOST_OWN_KINDS) return [];
  const matched = bySelector.flatMap(([selector, type]) => (target.matches(selector) ? [type] : []));
  return [...added, ...HANDLERS.filter((type) => target[`on${type}`]), ...(target.nodeType === 1 ? ofFrameworks(target) : []), ...matched];
}

/** Gives a function that tells which of these members have been called since it last did. @param {string[]} members */
export function watchCalls(members) {
  const called = new Set();
  for (const member of members) {
    const path = member.split(".");
    const [name, holder] = [String(path.pop()), path.reduce((/** @type {any} */ outer, key) => outer?.[key], window)];
    const own = holder && Object.getOwnPropertyDescriptor(holder, name);
    if (own?.writable && typeof own.value === "function" && !own.value.prototype) {
      holder[name] = new Proxy(own.value, { apply: (native, self, values) => (called.add(member), Reflect.apply(native, self, values)) });
    }
  }
  return () => [...called].filter((member) => called.delete(member));
}
