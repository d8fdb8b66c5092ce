// A global that a subject replaced must keep its members, and a replaced constructor must still act as a class.
import { each, lab, next, thrown, withFrame, xhr } from "./lab.js";

const PLAIN_FUNCTION_MEMBERS = new Set(["length", "name", "prototype", "arguments", "caller", "constructor"]);

/** Arguments for each constructor that libraries are known to replace. @type {Record<string, () => unknown[]>} */
const CONSTRUCTORS = {
  WebSocket: () => [location.origin.replace("http", "ws") + lab("socket")],
  EventSource: () => [lab("stream", { type: "text/event-stream", text: "data: a\n\n" })],
  XMLHttpRequest: () => [],
  Request: () => ["/"],
  Response: () => [],
  Headers: () => [],
  AbortController: () => [],
  BroadcastChannel: () => ["lab"],
  Worker: () => [URL.createObjectURL(new Blob([""], { type: "text/javascript" }))],
  MutationObserver: () => [() => {}],
  IntersectionObserver: () => [() => {}],
  ResizeObserver: () => [() => {}],
  PerformanceObserver: () => [() => {}],
  FormData: () => [],
  FileReader: () => [],
  CustomEvent: () => ["lab"],
  Promise: () => [() => {}],
  Date: () => [0],
  Error: () => ["message"],
  URL: () => [location.href],
};

/** @param {string} name */
const globalNamed = (name) => Reflect.get(globalThis, name);

/**
 * The members of `native` that `current` lacks, or holds as another type or constant. Getters are not run.
 * @param {object} native @param {unknown} current
 */
function lostMembers(native, current) {
  const holder = Object(current);
  return Object.getOwnPropertyNames(native).filter((member) => {
    if (PLAIN_FUNCTION_MEMBERS.has(member)) return false;
    if (!(member in holder)) return true;
    const { value, writable } = Object.getOwnPropertyDescriptor(native, member) ?? {};
    if (typeof value === "function")
      return thrown(() => holder[member]) === "nothing" && typeof holder[member] !== "function";
    const isConstant = typeof value === "number" && !writable;
    return isConstant && (thrown(() => holder[member]) !== "nothing" || !Object.is(value, holder[member]));
  });
}

/** @param {object} realm an untouched window @param {string} name */
function losses(realm, name) {
  const native = Object.getOwnPropertyDescriptor(realm, name)?.value;
  if (!(name in globalThis)) return ["the global itself"];
  if (Object(native) !== native || native === realm) return [];
  const current = globalNamed(name);
  if (typeof current !== typeof native) return ["its type"];
  const onPrototype = native.prototype ? lostMembers(native.prototype, current.prototype) : [];
  return [...lostMembers(native, current), ...onPrototype.map((member) => `prototype.${member}`)];
}

/**
 * Goes through a new frame's globals, and has a key only for those with a finding.
 * @param {(realm: object, name: string) => string[]} find
 */
function findingsByGlobal(find) {
  return withFrame((realm) => {
    const names = Object.getOwnPropertyNames(realm).filter((name) => !name.startsWith("_"));
    /** One global that cannot be read must not hide the others. @param {string} name */
    const findings = (name) => {
      try {
        return find(realm, name);
      } catch (error) {
        return [`reading it throws ${error}`];
      }
    };
    return Object.fromEntries(names.map((name) => [name, findings(name)]).filter(([, found]) => found.length > 0));
  });
}

/** Feature tests read a constructor's source to tell the browser's own from a polyfill. @param {string} name */
const looksNative = (name) => /\{\s*\[native code\]\s*\}\s*$/.test(globalNamed(name).toString());

/** Firefox reports an error for a connection that is closed before it opens. @param {any} instance */
async function dispose(instance) {
  if (instance.close && instance.readyState === 0) await next(instance, "open");
  instance.close?.();
  instance.terminate?.();
}

/** @param {string} name */
async function actsAsClass(name) {
  const Base = globalNamed(name);
  class Derived extends Base {
    own() {}
  }
  const [direct, derived] = [Base, Derived].map((Class) => Reflect.construct(Class, CONSTRUCTORS[name]()));
  const result = {
    instance: direct instanceof Base,
    tag: Object.prototype.toString.call(direct),
    constants: ["CONNECTING", "OPEN", "CLOSED", "DONE"].map((constant) => direct[constant] ?? null),
    subclass: derived instanceof Derived && derived instanceof Base && typeof derived.own === "function",
  };
  await Promise.all([direct, derived].map(dispose));
  return result;
}

const NAMES = Object.keys(CONSTRUCTORS);

/** @type {import("./lab.js").Checks} */
export default {
  "global-members": () => findingsByGlobal(losses),

  ...Object.fromEntries(NAMES.map((name) => [`native-constructor:${name}`, () => looksNative(name)])),
  "other-constructors": () =>
    findingsByGlobal((realm, name) => {
      const isConstructor = /^[A-Z]/.test(name) && Object.getOwnPropertyDescriptor(realm, name)?.value?.prototype;
      const isUnlisted = isConstructor && !NAMES.includes(name) && typeof globalNamed(name) === "function";
      return isUnlisted && !looksNative(name) ? ["not native"] : [];
    }),
  ...each("class", Object.fromEntries(NAMES.map((name) => [name, name])), actsAsClass),

  // A second library, or the app's own tests, must be able to wrap the same APIs.
  "globals-writable"() {
    /** @type {[object, string][]} */
    const places = [
      [globalThis, "fetch"],
      [globalThis, "XMLHttpRequest"],
      [globalThis, "WebSocket"],
      [globalThis, "setTimeout"],
      [XMLHttpRequest.prototype, "open"],
      [history, "pushState"],
    ];
    return Object.fromEntries(places.map(([owner, key]) => [key, Reflect.set(owner, key, Reflect.get(owner, key))]));
  },

  async "fetch-wrapped-again"() {
    const inner = fetch;
    const url = lab("reply", { text: "answer" });
    let calls = 0;
    globalThis.fetch = (input, init) => {
      if (input === url) calls += 1;
      return calls > 5 ? Promise.reject(new RangeError("fetch calls itself")) : inner(input, init);
    };
    try {
      return { text: await (await fetch(url)).text(), calls };
    } finally {
      globalThis.fetch = inner;
    }
  },

  async "xhr-wrapped-again"() {
    const { prototype } = XMLHttpRequest;
    const inner = prototype.open;
    const url = lab("reply", { text: "answer" });
    let calls = 0;
    /** @this {XMLHttpRequest} @param {unknown[]} values */
    prototype.open = function (...values) {
      if (values[1] === url) calls += 1;
      if (calls > 5) throw new RangeError("open calls itself");
      Reflect.apply(inner, this, values);
    };
    try {
      return { text: (await xhr("GET", url)).responseText, calls };
    } finally {
      prototype.open = inner;
    }
  },

  "for-in"() {
    const keysOf = (/** @type {object} */ object) => {
      const keys = [];
      for (const key in object) keys.push(key);
      return keys;
    };
    return { object: keysOf({}), array: keysOf([]), function: keysOf(() => {}), string: keysOf(Object("")) };
  },

  "built-ins": () => ({
    json: JSON.stringify({ date: new Date(0), list: [undefined], own: { toJSON: () => 1 } }, null, 1),
    revived: JSON.parse('{"a": 1}', (_, value) => (value === 1 ? 2 : value)),
    source: String((/** @type {number} */ a) => a + 1),
    dateCall: typeof Date(),
    clock:
      Math.abs(Date.now() - new Date().getTime()) < 60_000 &&
      Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000,
    random: new Set([Math.random(), Math.random(), Math.random()]).size > 1,
    errorStack: typeof new Error("a").stack,
    errorCause: new Error("a", { cause: 1 }).cause,
    nativeErrorIsError: new TypeError("a") instanceof Error,
    cloned: structuredClone(new Map([[1, 2]])).get(1),
  }),

  // Where bundled polyfills have fallen short of the built-ins that they overwrite.
  polyfills: () => ({
    arrayFrom: Array.from(new Set([1, 2]), (value) => value * 2),
    includes: [[NaN].includes(NaN), "ab".includes("a", 1), "ab".startsWith("b", 1)],
    assign: Object.getOwnPropertySymbols(Object.assign({}, null, { [Symbol("lab")]: 1 })).length,
    defineOnFrozen: thrown(() => Object.defineProperty(Object.freeze({}), "a", { value: 1 })),
    boundClass: Reflect.construct(Reflect.apply(Date.bind, Date, [null, 7]), []).getTime(),
    symbol: typeof Symbol(),
    map: [...new Map([[NaN, 1]]).set(NaN, 2).values()],
    query: String(new URLSearchParams({ a: "b c+é" })),
    url: new URL("../é?a b", "http://LAB.localhost:80/a/b").href,
  }),
};
