// Event listeners must be added, called and removed by the DOM's rules, whatever wraps them.
import { each, thrown } from "./lab.js";

/** Libraries treat these differently, and watch clicks more closely than other events. */
const TARGETS = {
  element: () => document.createElement("div"),
  window: () => window,
  document: () => document,
  "event-target": () => new EventTarget(),
  xhr: () => new XMLHttpRequest(),
};

/**
 * How often a listener runs for two events, after `arrange` has added or removed it.
 * @param {EventTarget} target @param {string} type @param {(listener: () => void) => void} arrange
 */
function countCalls(target, type, arrange) {
  let calls = 0;
  const listener = () => void (calls += 1);
  arrange(listener);
  target.dispatchEvent(new Event(type));
  target.dispatchEvent(new Event(type));
  for (const capture of [false, true]) target.removeEventListener(type, listener, capture);
  return calls;
}

/** @param {EventTarget} target @param {string} type */
function rules(target, type) {
  /** Adds the listener with each of `adds`, then removes it with each of `removes`. @param {any[]} adds @param {any[]} removes */
  const calls = (adds, removes = []) =>
    countCalls(target, type, (listener) => {
      for (const options of adds) target.addEventListener(type, listener, options);
      for (const options of removes) target.removeEventListener(type, listener, options);
    });
  const controller = new AbortController();
  return {
    added: calls([undefined]),
    addedTwice: calls([false, { passive: true }]),
    bothPhases: calls([false, true]),
    once: calls([{ once: true }]),
    removed: calls([undefined], [undefined]),
    removedCapture: calls([true], [{ capture: true }]),
    removedOtherPhase: calls([true], [false]),
    removedOnePhase: calls([false, true], [true]),
    abortedSignal: countCalls(target, type, (listener) => {
      target.addEventListener(type, listener, { signal: controller.signal });
      controller.abort();
    }),
  };
}

function nested() {
  const parent = document.createElement("div");
  return { parent, child: parent.appendChild(document.createElement("span")) };
}

/** @type {import("./lab.js").Checks} */
export default {
  ...each("listener-rules", TARGETS, (target) => rules(target(), "lab")),
  "listener-rules-click": () => rules(TARGETS.element(), "click"),

  "listener-call"() {
    const { parent, child } = nested();
    const event = new CustomEvent("lab", { bubbles: true, detail: 1 });
    let call = {};
    /** @this {unknown} @param {Event[]} values */
    function listener(...values) {
      call = {
        onTarget: this === parent,
        count: values.length,
        same: values[0] === event,
        from: event.target === child,
      };
    }
    parent.addEventListener("lab", listener);
    child.dispatchEvent(event);
    return call;
  },

  "listener-order"() {
    const { parent, child } = nested();
    /** @type {string[]} */
    const ran = [];
    parent.addEventListener("click", () => ran.push("bubble"));
    parent.addEventListener("click", () => ran.push("capture"), true);
    child.addEventListener("click", () => ran.push("first"));
    Object.assign(child, { onclick: () => ran.push("handler") });
    child.addEventListener("click", () => ran.push("last"));
    child.click();
    child.addEventListener("click", (event) => event.stopImmediatePropagation(), true);
    child.click();
    return ran;
  },

  "listener-object"() {
    const target = TARGETS.element();
    const listener = {
      calls: 0,
      handleEvent() {
        this.calls += 1;
      },
    };
    target.addEventListener("lab", listener);
    target.dispatchEvent(new Event("lab"));
    listener.handleEvent = () => void (listener.calls += 10);
    target.dispatchEvent(new Event("lab"));
    target.removeEventListener("lab", listener);
    target.dispatchEvent(new Event("lab"));
    return listener.calls;
  },

  "listener-frozen"() {
    const target = TARGETS.element();
    return {
      function: countCalls(target, "a", (listener) => target.addEventListener("a", Object.freeze(listener))),
      object: countCalls(target, "b", (handleEvent) => target.addEventListener("b", Object.freeze({ handleEvent }))),
      options: countCalls(target, "c", (listener) =>
        target.addEventListener("c", listener, Object.freeze({ once: true })),
      ),
    };
  },

  "listener-shared"() {
    const [kept, dropped] = [TARGETS.element(), TARGETS.element()];
    return countCalls(kept, "lab", (listener) => {
      for (const target of [kept, dropped]) target.addEventListener("lab", listener);
      kept.addEventListener("other", listener);
      kept.removeEventListener("other", listener);
      dropped.removeEventListener("lab", listener);
      dropped.dispatchEvent(new Event("lab"));
    });
  },

  "listener-without-this": () => countCalls(window, "lab", (listener) => addEventListener("lab", listener)),

  "listener-null": () => ({
    add: thrown(() => window.addEventListener("lab", /** @type {any} */ (null))),
    remove: thrown(() => window.removeEventListener("lab", /** @type {any} */ (null))),
    removeUnknown: thrown(() => TARGETS.element().removeEventListener("lab", nested)),
  }),

  "listener-prevent-default"() {
    /** @param {string} type @param {(target: HTMLElement) => void} arrange */
    const proceeds = (type, arrange) => {
      const target = document.body.appendChild(document.createElement("div"));
      arrange(target);
      const result = target.dispatchEvent(new Event(type, { cancelable: true, bubbles: true }));
      target.remove();
      return result;
    };
    const prevent = (/** @type {Event} */ event) => event.preventDefault();
    return {
      untouched: proceeds("click", () => {}),
      prevented: proceeds("click", (target) => target.addEventListener("click", prevent)),
      wheel: proceeds("wheel", (target) => target.addEventListener("wheel", prevent)),
      handlerReturnsFalse: proceeds("click", (target) => Object.assign(target, { onclick: () => false })),
    };
  },
};
