// Runs generated programs a line at a time, and writes down all that each one can observe.
import { Describer, isShared } from "./describe.js";
import { NativePromise, natives, sleep } from "./driver.js";
import { library } from "./library.js";
import { UNSUPPORTED, user } from "./user.js";

/** @typedef {{ lines: string[], call: number }} Program */

const Compile = /** @type {FunctionConstructor} */ ((() => {}).constructor);
const listen = natives["EventTarget.prototype.addEventListener"];
const PENDING = Symbol("pending");
const [TICK_MS, PATIENT_TICKS, HASTY_TICKS, MOST_NOTES] = [25, 60, 12, 30];
const [START, root] = [location.href, document.body.firstElementChild];
/** An assignment to the page itself that assigning the earlier value takes back. */
const LASTING = /^(document|window)\.(?!cookie|location|body|domain)(\w+) = /;
const OF_THE_LIBRARY = /^await library\.(start|stop|settle)\(\)$/;
const channel = new MessageChannel();

let programsRun = Math.round(performance.timeOrigin % 1e6) * 1e4;
/** @type {(what: string, value: unknown) => void} */
let noteEvent = () => {};
/** @type {(what: string, error: unknown) => boolean} */
let takesError = () => false;
/** @type {typeof noteEvent} */
const noteError = (what, error) => void (takesError(what, error) || noteEvent(what, error));

listen.call(window, "error", (/** @type {ErrorEvent} */ event) => noteError("uncaught", event.error));
listen.call(window, "unhandledrejection", (/** @type {PromiseRejectionEvent} */ event) => noteError("unhandled", event.reason));
// A link, a form or an address that would leave the page is written down, and stopped.
if ("navigation" in window) {
  listen.call(Reflect.get(window, "navigation"), "navigate", (/** @type {any} */ event) => {
    noteEvent("navigation", `${event.navigationType} ${event.destination.url}`);
    if (!event.destination.sameDocument) event.preventDefault();
  });
}

/** Lets the tasks that are due run. A message between the timers keeps the browser from slowing them down. */
async function nextTasks() {
  for (let round = 0; round < 2; round++) {
    await sleep(0);
    await new NativePromise((resolve) => {
      listen.call(channel.port1, "message", resolve, { once: true });
      channel.port1.start();
      channel.port2.postMessage(0);
    });
  }
}

/** The wait is counted in ticks, so it stretches on a busy machine. @param {any} promise @param {number} ticks */
function settled(promise, ticks) {
  return new NativePromise((resolve, reject) => {
    (async () => {
      try {
        resolve(await promise);
      } catch (error) {
        reject(error);
      }
      ticks = 0;
    })();
    (async () => {
      while (ticks-- > 0) await sleep(TICK_MS);
      resolve(PENDING);
    })();
  });
}

/** @param {() => any} action */
function attempt(action) {
  try {
    action()?.catch?.(() => {});
  } catch {
    // Whatever is left is left on both sides.
  }
}

/** What every program shares, as far as programs change it. */
function pageState() {
  const own = (/** @type {Storage} */ storage) => ["lab", "item"].map((key) => storage[key]);
  return {
    "location.href": location.href,
    "history.state": history.state,
    "document.title": document.title,
    "document.activeElement": document.activeElement,
    "document.cookie": document.cookie.split("; ").filter((cookie) => cookie.startsWith("lab")),
    "String(getSelection())": `${getSelection()}`,
    localStorage: own(localStorage),
    sessionStorage: own(sessionStorage),
  };
}

class Run {
  /** @type {Record<string, string>} */
  seen = {};
  /** @type {boolean | null} */
  threw = null;
  isPending = false;
  #next = 0;
  #hasEnded = false;
  #program;
  /** @type {Record<string, any>} */
  #bound = { log: (/** @type {unknown[]} */ ...values) => this.note("log", values), user };
  /** @type {Record<string, string>} */
  #state = {};
  /** @type {(() => void)[]} */
  #undo = [];
  #describer = new Describer();
  #id = `lab${++programsRun}x`;
  /** While a line runs, its number. */
  #moment = "end";

  /** @param {string} what @param {unknown} value */
  note(what, value) {
    let nth = 1;
    while (`${this.#moment} ${what} ${nth}` in this.seen) nth++;
    if (nth <= MOST_NOTES) this.seen[`${this.#moment} ${what} ${nth}`] = this.#describer.text(value);
  }

  /** @param {Program} program */
  constructor(program) {
    this.#program = program;
  }

  /** Up to the next line that is the library's, whose verb it gives. @param {number} patience */
  async goOn(patience) {
    const { lines, call } = this.#program;
    noteEvent = (what, value) => this.note(what, value);
    while (this.#next < lines.length) {
      const at = this.#next++;
      const verb = OF_THE_LIBRARY.exec(lines[at])?.[1];
      if (verb) return /** @type {"start" | "stop" | "settle"} */ (verb);
      if (this.#hasEnded) continue;
      this.#prepareUndo(lines[at]);
      if (at === call) this.#noteChanges(null);
      let outcome = this.#begin(lines[at], at);
      if (at === call) this.#noteChanges(`${at}`);
      if (typeof outcome !== "boolean") outcome = await outcome(patience);
      if (at === call && !this.isPending) this.threw = !outcome;
      // After the call, the lines that wait for its effects must still run, or those would be read half-way.
      this.#hasEnded = !outcome && (at <= call || this.isPending);
    }
    return undefined;
  }

  /** @param {Set<Element> | null} earlier The body's children before it, or null where others share the page. */
  async finish(earlier) {
    const { lines, call } = this.#program;
    await nextTasks();
    if (`${call} result` in this.seen) this.#noteChanges("end");
    if (lines.some((line) => line.includes("/lab/"))) await this.#noteRequests();
    const seen = { ...this.seen };
    noteEvent = () => {};
    await this.#tidy(earlier);
    return { threw: this.threw, seen };
  }

  /** What one program leaves must not show as a difference in the next. @param {string} line */
  #prepareUndo(line) {
    const [, holder, name] = LASTING.exec(line) ?? [];
    if (!holder) return;
    attempt(() => {
      const [target, value] = [Reflect.get(window, holder), Reflect.get(window, holder)[name]];
      const earlier = Array.isArray(value) ? [...value] : value;
      this.#undo.unshift(() => (target[name] = earlier));
    });
  }

  /** Whether the line completed, or else how to wait for that. @param {string} line @param {number} at */
  #begin(line, at) {
    const [, name, code] = /^(?:const (\w+) = )?(?:await )?([^]*)$/.exec(line.replaceAll("labid", this.#id)) ?? [];
    const finish = (/** @type {string} */ key, /** @type {any} */ value) => {
      // The number of a timer depends on how many the subject has set.
      this.seen[`${at} ${key}`] = name?.startsWith("handle") || /^(setTimeout|request\w+)\(/.test(code) ? `${typeof value} ${Boolean(value)}` : this.#describer.text(value);
      if (name) this.#bound[name] = value;
      if (name && Object(value) === value && !this.#describer.names.has(value)) this.#describer.names.set(value, name);
      return true;
    };
    const fail = (/** @type {string} */ key, /** @type {unknown} */ error) => {
      this.seen[`${at} ${key}`] = error === UNSUPPORTED ? "unsupported" : `throws ${this.#describer.text(error)}`;
      this.isPending ||= error === UNSUPPORTED;
      return false;
    };
    /** @type {any} */
    let value;
    try {
      this.#moment = `${at}`;
      const body = /\bawait /.test(code) ? `(async () => (${code}))()` : `(${code})`;
      value = Reflect.apply(Compile(`{ ${Object.keys(this.#bound)} }`, `return ${body}`), undefined, [this.#bound]);
    } catch (error) {
      return fail("result", error);
    } finally {
      this.#moment = "end";
    }
    if (!(value instanceof Promise || value instanceof NativePromise) || name?.startsWith("promise")) return finish("result", value);
    this.seen[`${at} result`] = "a promise";
    return async (/** @type {number} */ patience) => {
      try {
        const result = await settled(value, patience);
        if (result !== PENDING) return finish("outcome", result);
        this.seen[`${at} outcome`] = "is still pending";
        this.isPending = true;
        return false;
      } catch (error) {
        return fail("outcome", error);
      }
    };
  }

  /** @param {string | null} moment */
  #noteChanges(moment) {
    /** @type {Record<string, string>} */
    const state = {};
    for (const [name, value] of Object.entries(this.#bound)) {
      const own = name === "user" ? {} : this.#describer.state(value);
      for (const part in own) state[name + part] = own[part];
    }
    for (const [name, value] of Object.entries(pageState())) state[name] = this.#describer.text(value);
    for (const part in moment ? state : {}) if (state[part] !== this.#state[part] && part in this.#state) this.seen[`${moment} state ${part}`] = state[part];
    if (moment === "end") for (const part in state) if (part.startsWith("result.")) this.seen[`end state ${part}`] = state[part];
    this.#state = state;
  }

  /** Only the program's own part of each: a subject may add headers. */
  async #noteRequests() {
    const seen = await (await natives.fetch.call(globalThis, `/lab/seen/${this.#id}?count=0&forget`)).json();
    for (const { method, query, headers, body } of seen.filter((/** @type {any} */ each) => each.method)) {
      const own = Object.entries(headers).filter(([name]) => /^(x-lab|content-type|authorization|cache-control|sec-fetch-mode|referer)/.test(name));
      const sent = own.toSorted().map(([name, value]) => `${name}: ${value.replace(/boundary=.*/, "boundary")}`);
      this.note("request", `${method} ${JSON.stringify(body)} ${sent.join("; ")}; cookies: ${"cookie" in headers}; query: ${query}`);
    }
  }

  /** @param {Set<Element> | null} earlier */
  async #tidy(earlier) {
    for (const undo of this.#undo) attempt(undo);
    for (const value of Object.values(this.#bound)) {
      if (Object(value) !== value || (isShared(value) && (value.opener ?? null) === null)) continue;
      for (const method of value.nodeType === 9 ? [] : ["close", "terminate", "disconnect", "stop"]) attempt(() => value[method]?.());
      if ("responseXML" in value) attempt(() => value.abort());
      if (value.nodeType === 1) for (let node = value; node?.isConnected && !isShared(node); node = node.getRootNode().host) attempt(() => node.remove());
    }
    if (!earlier) return;
    const isOurs = (/** @type {Element} */ child) => !earlier.has(child) && child.localName !== "script";
    for (const child of [...(document.body?.children ?? [])].filter(isOurs)) attempt(() => child.remove());
    for (const key of ["lab", "item"]) for (const storage of [localStorage, sessionStorage]) delete storage[key];
    if (document.cookie.includes("lab")) for (const path of ["", "; path=/"]) attempt(() => (document.cookie = `lab=; max-age=0${path}`));
    attempt(() => getSelection()?.removeAllRanges());
    if (location.href !== START || history.state !== null) attempt(() => natives["history.replaceState"].call(history, null, "", START));
    await nextTasks();
  }
}

/** @param {Run[]} runs */
const patienceAfter = (runs, most = 2) => (runs.filter((each) => each.isPending).length < most ? PATIENT_TICKS : HASTY_TICKS);

/** The results of as many programs as could run before one of them spoiled the page. @param {Program[]} programs */
async function oneByOne(programs) {
  const [runs, results] = [programs.map((each) => new Run(each)), /** @type {object[]} */ ([])];
  for (let at = 0; at < runs.length && root?.isConnected; at++) {
    const earlier = new Set(document.body.children);
    await runs[at].goOn(patienceAfter(runs));
    results[at] = await runs[at].finish(earlier);
  }
  return { results, suspect: null, raised: [] };
}

/**
 * Programs of one history wait for each other at each line that is the library's, which then runs once for all.
 * What one leaves in the page can make the subject throw during another, so the first has all such errors.
 * `suspect` is the one that was running at the first of them.
 * @param {Program[]} programs @param {string[]} ignored Errors that it raises in any page, as `raised` has them.
 */
async function together(programs, ignored) {
  const runs = programs.map((each) => new Run(each));
  /** @type {object[]} */
  const results = [];
  /** @type {number | null} */
  let suspect = null;
  /** @type {Record<string, string>} */
  const errors = {};
  /** @type {string[]} */
  const raised = [];
  let at = 0;
  takesError = (what, /** @type {any} */ error) => {
    if (error === undefined || error?.message === "lab") return false;
    const text = `${error?.name}: ${error?.message}`.replace(/\d+/g, "");
    if (ignored.includes(text)) return true;
    if (!raised.includes(text)) raised.push(text);
    suspect ??= at % runs.length;
    errors[`end ${what} 1`] ??= new Describer().text(error);
    return true;
  };
  while (results.length < runs.length) {
    let verb;
    for (at = 0; at < runs.length; at++) {
      verb = await runs[at].goOn(patienceAfter(runs, 8));
      if (!verb) results[at] = await runs[at].finish(null);
    }
    noteEvent = () => {};
    try {
      if (verb) await library[verb]();
    } catch (error) {
      takesError("uncaught", error);
    }
  }
  Object.assign(Object(results[0]).seen, errors);
  return { results, suspect, raised };
}

/** @param {Program[]} programs @param {string[] | null} ignored Null if they have no history. */
export const run = (programs, ignored) => (ignored ? together(programs, ignored) : oneByOne(programs));
