// Runs a module's named checks in the page, one at a time. It shares the page with the subject, so it uses only
// the natives saved before the subject loaded, and `await`, which a replaced Promise cannot affect.
import { NativePromise, askBrowser, natives, sleep } from "./driver.js";
import { library } from "./library.js";
import { UNSUPPORTED, user } from "./user.js";

/** @typedef {{ status: "done" | "timeout" | "unsupported" | "declined" | "cut-short", value: unknown }} Outcome */
/** @typedef {{ unsupported: () => never, user: typeof user, library: typeof library, collectGarbage: () => Promise<void>, used: () => Promise<object> }} Tools */
/** @typedef {((tools: Tools) => unknown) & { seconds?: number }} Check */

/** @type {(value: unknown) => string} */
const json = Reflect.get(globalThis, "__compat").json;
const TICK_MS = 50;
const LAB_WAIT_MS = 2000;
const MOST_TIMEOUTS = 10;
const GRACE_ROUND_TRIPS = 4;

let timeouts = 0;

/** A subject that hangs every check has failed long before the last, so later checks get less time. */
function deadlineMs() {
  if (timeouts < 3) return 4000;
  return timeouts < MOST_TIMEOUTS ? 1000 : 100;
}

/**
 * Settles as the first of some tasks that never reject.
 * @template T @param {(() => Promise<T>)[]} tasks @returns {Promise<T>}
 */
function first(...tasks) {
  return new NativePromise((resolve) => tasks.forEach(async (task) => resolve(await task())));
}

/** @param {"ping" | "reset"} endpoint */
function tellLab(endpoint) {
  const ask = async () => {
    try {
      await natives.fetch.call(globalThis, `/lab/${endpoint}`, { method: "HEAD", cache: "no-store" });
    } catch {
      // The page may be offline, which a check that needs no lab can live with.
    }
  };
  return first(ask, () => sleep(LAB_WAIT_MS));
}

/** @param {unknown} error */
function describe(error) {
  try {
    const { name, message } = Object(error);
    return message === undefined ? String(error) : `${name}: ${message}`;
  } catch {
    return "a value that cannot be shown";
  }
}

/** @param {Check} check @returns {Promise<Outcome>} */
async function perform(check) {
  const unsupported = () => {
    throw UNSUPPORTED;
  };
  const collectGarbage = async () => void ((await askBrowser([["HeapProfiler.collectGarbage"]])) || unsupported());
  const used = async () => {
    const { metrics } = (await askBrowser([["Performance.getMetrics"]])) || unsupported();
    const read = (/** @type {string} */ name) => metrics.find((/** @type {any} */ each) => each.name === name).value;
    return { cpuMs: read("ThreadTime") * 1000, heapMb: read("JSHeapUsedSize") / 1e6 };
  };
  try {
    const value = await check({ unsupported, user, library, collectGarbage, used });
    return { status: "done", value: natives["JSON.parse"](json(value)) };
  } catch (error) {
    if (error === UNSUPPORTED) return { status: "unsupported", value: null };
    return { status: "done", value: { threw: describe(error) } };
  }
}

/**
 * The deadline is counted in timer ticks and ends with round trips to the server, so it stretches when the machine
 * starves either of them.
 * @param {Check} check @returns {Promise<Outcome>}
 */
async function performInTime(check) {
  let running = true;
  /** @returns {Promise<Outcome>} */
  const expire = async () => {
    for (let left = deadlineMs() * ((check.seconds ?? 4) / 4); left > 0; left -= TICK_MS) if (running) await sleep(TICK_MS);
    for (let trip = 0; trip < GRACE_ROUND_TRIPS; trip++) if (running) await tellLab("ping");
    // With so little time an innocent check may run out too, and must not be named for it.
    return { status: timeouts < MOST_TIMEOUTS ? "timeout" : "cut-short", value: null };
  };
  const outcome = await first(() => perform(check), expire);
  running = false;
  if (outcome.status === "timeout") timeouts += 1;
  return outcome;
}

/** @type {Set<string>} */
let strays = new Set();
const listen = natives["EventTarget.prototype.addEventListener"];
listen.call(globalThis, "error", (/** @type {ErrorEvent} */ event) =>
  strays.add(describe(event.error ?? event.message)),
);
listen.call(globalThis, "unhandledrejection", (/** @type {PromiseRejectionEvent} */ event) =>
  strays.add(`in promise: ${describe(event.reason)}`),
);

/** @param {unknown} value */
function withStrays(value) {
  if (strays.size === 0) return value;
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return { ...(isObject ? value : { value }), uncaught: [...strays].toSorted() };
}

/** @param {string} address a module whose default export maps names to checks @param {string[]} declined */
export async function run(address, declined = []) {
  /** @type {Record<string, Check>} */
  const checks = (await import(address)).default;
  const entries = Object.entries(checks ?? {});
  if (entries.length === 0 || entries.some(([, check]) => typeof check !== "function")) {
    throw new TypeError(
      `${address} needs a default export that maps at least one name to a function, and nothing else`,
    );
  }
  const results = [];
  for (const [name, check] of entries) {
    if (declined.includes(name)) {
      results.push({ name, status: "declined", value: null });
      continue;
    }
    strays = new Set();
    const { status, value } = await performInTime(check);
    // Frees the connections that the check left open, and gives its late errors time to surface.
    await tellLab("reset");
    await sleep(0);
    results.push({ name, status, value: withStrays(value) });
  }
  return results;
}
