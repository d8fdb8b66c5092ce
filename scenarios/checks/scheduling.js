// Timers and promises must run the app's callbacks once, in order, with their arguments, and hide no error.
import { each, ending, later, next, reasonOf } from "./lab.js";

/**
 * Throws from a callback and reports whether the window heard of that very error.
 * @param {(callback: () => never) => unknown} schedule
 */
async function surfaces(schedule) {
  const error = new Error("thrown on purpose by a check");
  const heard = next(window, "error");
  schedule(() => {
    throw error;
  });
  return { same: (await heard).error === error, message: error.message };
}

/** Rejects a promise and reports whether the window heard of that very reason. @param {unknown} reason */
async function goesUnhandled(reason) {
  const heard = next(window, "unhandledrejection");
  void Promise.reject(reason);
  return { same: (await heard).reason === reason };
}

/** Anything can be thrown. @type {Record<string, () => unknown>} */
const NOT_PLAIN_ERRORS = {
  undefined: () => undefined,
  null: () => null,
  text: () => "thrown on purpose by a check",
  bare: () => Object.create(null),
  frozen: () => Object.freeze(new Error("frozen on purpose by a check")),
};

/** @type {import("./lab.js").Checks} */
export default {
  "timeout-arguments": () =>
    new Promise((resolve) => {
      /** @this {unknown} @param {unknown[]} values */
      function callback(...values) {
        resolve({ values, onWindow: this === window });
      }
      window.setTimeout(callback, 0, "a", null, { b: 1 });
    }),

  async "timeout-order"() {
    /** @type {string[]} */
    const ran = [];
    const last = new Promise((resolve) => {
      setTimeout(() => ran.push("no delay"));
      setTimeout(() => ran.push("zero"), 0);
      setTimeout(() => resolve(ran.push("later")), 20);
    });
    queueMicrotask(() => ran.push("microtask"));
    ran.push("now");
    await last;
    return ran;
  },

  async "timeout-delay"() {
    const start = performance.now();
    await later(50);
    return { waited: performance.now() - start >= 40 };
  },

  async "timeout-clear"() {
    /** @type {string[]} */
    const ran = [];
    const id = window.setTimeout(() => ran.push("clearTimeout"));
    clearTimeout(id);
    clearInterval(window.setTimeout(() => ran.push("clearInterval")));
    clearTimeout(undefined);
    await later(10);
    return { id: typeof id, ran };
  },

  async "timeout-source-text"() {
    const heard = next(window, "lab-timer");
    Reflect.apply(setTimeout, window, ['dispatchEvent(new Event("lab-timer"))']);
    return (await heard).type;
  },

  "timeout-frozen-callback": () => new Promise((resolve) => setTimeout(Object.freeze(() => resolve("ran")))),

  async interval() {
    /** @type {string[]} */
    const ran = [];
    await new Promise((resolve) => {
      const tick = (/** @type {string} */ value) => ran.push(value) === 3 && resolve(clearInterval(id));
      const id = setInterval(tick, 1, "argument");
    });
    await later(15);
    return ran;
  },

  async "animation-frame"() {
    let cancelledRan = false;
    const id = requestAnimationFrame(() => (cancelledRan = true));
    cancelAnimationFrame(id);
    const time = await new Promise((resolve) => requestAnimationFrame(resolve));
    return { id: typeof id, time: typeof time, cancelledRan };
  },

  async "idle-callback"({ unsupported }) {
    if (!globalThis.requestIdleCallback) unsupported();
    const deadline = await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 20 }));
    return typeof deadline.timeRemaining();
  },

  "error-in-timeout": () => surfaces((callback) => setTimeout(callback)),
  "error-in-microtask": () => surfaces((callback) => queueMicrotask(callback)),
  "error-in-listener": () =>
    surfaces((callback) => {
      const target = document.createElement("div");
      target.addEventListener("lab", callback);
      target.dispatchEvent(new Event("lab"));
    }),

  ...each("error-value", NOT_PLAIN_ERRORS, async (make) => {
    const [value, heard] = [make(), next(window, "error")];
    setTimeout(() => {
      throw value;
    });
    return { same: (await heard).error === value };
  }),

  ...each("promise-unhandled", NOT_PLAIN_ERRORS, (make) => goesUnhandled(make())),

  async "error-handler"() {
    const before = window.onerror;
    /** @type {unknown[][]} */
    const calls = [];
    /** @param {unknown[]} values */
    const onerror = (...values) => calls.push([values.length, String(values[4])]) > 0;
    Object.assign(window, { onerror });
    await surfaces((callback) => setTimeout(callback));
    await later();
    Object.assign(window, { onerror: before });
    return { calls };
  },

  async "promise-order"() {
    /** @type {string[]} */
    const ran = [];
    const timer = later().then(() => ran.push("timer"));
    void new Promise(() => ran.push("executor"));
    void Promise.resolve()
      .then(() => ran.push("first"))
      .then(() => ran.push("third"));
    void Promise.resolve().then(() => ran.push("second"));
    ran.push("now");
    await timer;
    return ran;
  },

  async "promise-combinators"() {
    const [yes, no] = [() => Promise.resolve("yes"), () => Promise.reject("no")];
    return {
      all: await Promise.all(new Set([yes(), "plain"])),
      allRejects: await reasonOf(Promise.all([yes(), no()])),
      allSettled: await Promise.allSettled([yes(), no()]),
      any: await Promise.any([no(), yes()]),
      anyRejects: await ending(Promise.any([no(), no()])),
      race: await Promise.race([yes(), new Promise(() => {})]),
      finally: await yes().finally(() => "ignored"),
      passedOn: await yes().then(null).catch(null),
      executorThrows: await ending(new Promise(() => JSON.parse("{"))),
    };
  },

  "promise-identity"() {
    const promise = Promise.resolve();
    /** @extends {Promise<void>} */
    class Derived extends Promise {}
    return {
      resolveKeeps: Promise.resolve(promise) === promise,
      asyncIsPromise: (async () => {})() instanceof Promise,
      // Otherwise a method that the app adds to Promise.prototype is missing from these.
      asyncHasPrototype: Promise.prototype.isPrototypeOf((async () => {})()),
      thenKeepsClass: Derived.resolve().then() instanceof Derived,
    };
  },

  "promise-unhandled": () => goesUnhandled(new Error("rejected on purpose by a check")),
};
