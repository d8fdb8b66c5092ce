// What the built-in checks share: addresses of the lab's endpoints, and ways to describe what came back.

/** @typedef {Record<string, (target: Element, ...keys: string[]) => Promise<string>>} User */
/** @typedef {{ unsupported: () => never, user: User, library: Library, collectGarbage: () => Promise<void>, used: Used }} Tools */
/** @typedef {{ scripts: () => Promise<string[]> }} Library */
/** @typedef {() => Promise<{ cpuMs: number, heapMb: number }>} Used */
/** @typedef {Record<string, (tools: Tools) => unknown>} Checks */
/** @typedef {{ method: string, query: string, headers: Record<string, string>, body: unknown }} Echo */

/** Not valid UTF-8, so a detour through text changes them. */
export const bytes = () => new Uint8Array([0, 1, 127, 128, 200, 254, 255, 10]);
export const BYTES_HEX = "00017f80c8feff0a";
export const TEXT = "naïve ☃ 𝄞 & a=b+c %20";
export const largeText = () => "0123456789".repeat(110_000);
export const post = () => ({ method: "POST", headers: { "x-lab-a": "1" }, body: TEXT });
export const absolute = (/** @type {string} */ path) => new URL(path, location.href);

const [SOON_MS, GRACE_ROUND_TRIPS] = [500, 4];

// The lab remembers the ids of the pages before this one.
let lastId = Math.round(performance.timeOrigin % 1e6) * 1e3;

/**
 * Each address has a path of its own, so no subject can take two calls for duplicates.
 * @param {string} endpoint @param {Record<string, string | number | string[]>} [options]
 */
export function lab(endpoint, options = {}) {
  const pairs = Object.entries(options).flatMap(([key, value]) => [value].flat().map((one) => [key, String(one)]));
  const query = String(new URLSearchParams(pairs));
  return `/lab/${endpoint}/id${++lastId}${query && `?${query}`}`;
}

/** @param {string} to @param {number} [status] */
export const redirect = (to, status = 302) => lab("reply", { status, header: `location:${to}` });

/** An address without what changes from run to run. @param {string} url */
export function plain(url) {
  return url.replace(location.host, "page").replace(`:${location.port}`, "").replaceAll(/id\d+/g, "id");
}

/** Questions go round the subject, so that a broken fetch spoils only the checks of fetch. */
async function ask(/** @type {string} */ endpoint, /** @type {string} */ url, query = "") {
  const id = /id\d+/.exec(url);
  const { fetch: nativeFetch } = Reflect.get(globalThis, "__compat").natives;
  return (await nativeFetch(`/lab/${endpoint}/${id}?${query}`)).json();
}

/** Waits for `count` requests to an address. @param {string} url @returns {Promise<Echo[]>} */
export const seen = (url, count = 1) => ask("seen", url, `count=${count}`);

/** Makes a stream send some text, or "end" or "cut". @param {string} url @param {string} text */
export const order = (url, text) => ask("order", url, `text=${encodeURIComponent(text)}`);

/** Whether the browser closed a stream's connection. @param {string} url @returns {Promise<boolean>} */
export const hungUp = (url) => ask("hung-up", url);

/**
 * As `hungUp`, but "late" if it took more than about half a second. The wait ends with round trips to the lab, so it
 * stretches on a busy machine.
 * @param {string} url @returns {Promise<boolean | "late">}
 */
export async function hungUpSoon(url) {
  const { setTimeout: nativeTimeout } = Reflect.get(globalThis, "__compat").natives;
  let [isLate, isOver] = [false, false];
  nativeTimeout(async () => {
    for (let trip = 0; trip < GRACE_ROUND_TRIPS; trip++) if (!isOver) await seen(url);
    isLate = true;
  }, SOON_MS);
  const closed = await hungUp(url);
  isOver = true;
  return closed && isLate ? "late" : closed;
}

/**
 * The app's own part of a request. Headers and cookies that a subject adds are left out.
 * @param {Echo} echo @param {string[]} [alsoHeaders]
 */
export function summary({ method, query, headers, body }, alsoHeaders = []) {
  const own = Object.entries(headers).filter(([name]) => name.startsWith("x-lab") || alsoHeaders.includes(name));
  const type = headers["content-type"]?.replace(/boundary=.*/, "boundary") ?? null;
  return { method, query, type, headers: Object.fromEntries(own.toSorted()), body };
}

/** @param {Promise<Response>} call @param {string[]} [alsoHeaders] */
export const echoed = async (call, alsoHeaders) => summary(await (await call).json(), alsoHeaders);

/** @param {string | undefined} cookies */
export const labCookies = (cookies) => (cookies ?? "").split("; ").filter((cookie) => cookie.startsWith("lab"));

/** Runs a task while the page has a cookie. @template T @param {() => Promise<T>} task */
export async function withCookie(task, value = "1") {
  document.cookie = `lab=${value}; path=/`;
  try {
    return await task();
  } finally {
    document.cookie = "lab=; path=/; max-age=0";
  }
}

/** @template {Element} E @template T @param {E} element @param {(element: E) => T} use */
export async function attached(element, use) {
  document.body.append(element);
  try {
    return await use(element);
  } finally {
    element.remove();
  }
}

/** Runs a task with the globals of a new frame. @template T @param {(realm: typeof globalThis) => T} task */
export const withFrame = (task) =>
  attached(document.createElement("iframe"), ({ contentWindow }) => task(Object(contentWindow)));

/** @param {unknown} error */
const nameOf = (error) => (error instanceof Error ? error.name : `not an error: ${String(error)}`);

/** The name of what a call throws. @param {() => unknown} call */
export function thrown(call) {
  try {
    call();
    return "nothing";
  } catch (error) {
    return nameOf(error);
  }
}

/** How a promise ends, without its value. @param {Promise<unknown>} promise */
export function ending(promise) {
  return promise.then(
    (value) => (value === undefined ? "resolves with undefined" : "resolves"),
    (error) => `rejects with ${nameOf(error)}`,
  );
}

/** What a promise rejects with. @param {Promise<unknown>} promise @returns {Promise<any>} */
export const reasonOf = (promise) => promise.then(() => "it resolved").catch((reason) => reason);

/** @param {EventTarget} target @param {string} type @returns {Promise<any>} */
export const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/**
 * How often listeners with options hear the messages of a connection, up to the one that says "last".
 * @param {EventTarget} connection
 */
export async function heardWithOptions(connection) {
  const heard = { once: 0, aborted: 0, addedTwice: 0 };
  const controller = new AbortController();
  const twice = () => (heard.addedTwice += 1);
  connection.addEventListener("message", () => (heard.once += 1), { once: true });
  connection.addEventListener("message", () => (heard.aborted += 1), { signal: controller.signal });
  for (const listener of [twice, twice]) connection.addEventListener("message", listener);
  controller.abort();
  await new Promise((resolve) =>
    connection.addEventListener("message", (event) => Reflect.get(event, "data") === "last" && resolve(event)),
  );
  return heard;
}

/** Resolves after the timers that are already due. */
export const later = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

/** Data of any type, as JSON. @param {unknown} data */
export async function shown(data) {
  if (data instanceof Blob) return { blob: data.type, bytes: [...new Uint8Array(await data.arrayBuffer())] };
  if (data instanceof ArrayBuffer) return { arrayBuffer: [...new Uint8Array(data)] };
  if (data instanceof Document) return { document: data.documentElement.textContent };
  return { [typeof data]: data };
}

/**
 * One check for each entry of a table, named `prefix-key`.
 * @template T @param {string} prefix @param {Record<string, T>} table @param {(entry: T) => unknown} check
 * @returns {Checks}
 */
export function each(prefix, table, check) {
  const made = (/** @type {T} */ entry) => Object.assign(() => check(entry), { parts: [check, entry] });
  return Object.fromEntries(Object.entries(table).map(([key, entry]) => [`${prefix}-${key}`, made(entry)]));
}

/**
 * Resolves when the request has ended, in whatever way.
 * @param {string} method @param {string | URL} url
 * @param {{ body?: any, prepare?: (request: XMLHttpRequest) => void, request?: XMLHttpRequest }} [options]
 */
export async function xhr(method, url, { body, prepare, request = new XMLHttpRequest() } = {}) {
  request.open(method, url);
  prepare?.(request);
  const ended = next(request, "loadend");
  request.send(body);
  await ended;
  return request;
}

/** @param {Promise<XMLHttpRequest>} call @param {string[]} [alsoHeaders] */
export const xhrEchoed = async (call, alsoHeaders) => summary(JSON.parse((await call).responseText), alsoHeaders);

export function form() {
  const data = new FormData();
  data.append("text", TEXT);
  data.append("text", "again");
  data.append("file", new File([bytes()], "data.bin", { type: "application/x-lab" }));
  return data;
}

/** Texts labelled as JSON in which a library that looks for fields finds no object. */
export const ODD_JSON = { null: "null", list: "[null]", broken: '{"a":' };

/** Every type of body that fetch, XMLHttpRequest and sendBeacon all take. @type {Record<string, () => any>} */
export const BODIES = {
  text: () => TEXT,
  json: () => '{ "big": 12345678901234567890, "password": "kept",  "a": 1.0 }',
  empty: () => "",
  params: () =>
    new URLSearchParams([
      ["a", TEXT],
      ["a", "2"],
    ]),
  "form-data": form,
  blob: () => new Blob([bytes()], { type: "application/x-lab" }),
  "array-buffer": () => bytes().buffer,
  "typed-array": () => bytes().subarray(2, 6),
  "data-view": () => new DataView(bytes().buffer, 1, 4),
  stringable: () => ({ toString: () => "from toString" }),
};
