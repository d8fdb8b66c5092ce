// What fetch resolves or rejects with must be the browser's own answer, unread and unchanged.
import { BYTES_HEX, ODD_JSON, TEXT, each, echoed, ending, lab, order, plain, reasonOf } from "./lab.js";
import { redirect, shown, thrown } from "./lab.js";

const JSON_TEXT = '{"a": [1, null], "text": "é"}';
const json = () => lab("reply", { type: "application/json", text: JSON_TEXT });
const binary = () => lab("reply", { type: "application/octet-stream", hex: BYTES_HEX });

/** @param {Response} response */
function fields({ status, statusText, ok, type, redirected, url, bodyUsed }) {
  return { status, statusText, ok, type, redirected, url: plain(url), bodyUsed };
}

/** @param {Response} response */
async function whole(response) {
  return { ...fields(response), text: await response.text() };
}

/** @type {Record<string, () => Promise<unknown>>} */
const READS = {
  text: async () => (await fetch(lab("reply", { text: TEXT }))).text(),
  json: async () => (await fetch(json())).json(),
  "json-as-text": async () => (await fetch(json())).text(),
  "bad-json": async () => ending((await fetch(lab("reply", { type: "application/json", text: "{" }))).json()),
  "array-buffer": async () => shown(await (await fetch(binary())).arrayBuffer()),
  bytes: async () => [...(await (await fetch(binary())).bytes())],
  blob: async () => shown(await (await fetch(binary())).blob()),
  "mislabelled-bytes": async () =>
    shown(await (await fetch(lab("reply", { hex: `efbbbf${BYTES_HEX}` }))).arrayBuffer()),
  gzip: async () => (await fetch(lab("reply", { text: TEXT, gzip: 1 }))).text(),
  large: async () => (await (await fetch(lab("reply", { text: "0123456789", repeat: 150_000 }))).text()).length,
  stream: async () => new Response((await fetch(json())).body).text(),
  async "form-data"() {
    const response = await fetch(lab("reply", { type: "application/x-www-form-urlencoded", text: "a=1&a=%C3%A9" }));
    return [...(await response.formData())];
  },
};

/** @type {Record<string, () => Promise<Response>>} */
const FAILURES = {
  network: () => fetch(lab("cut")),
  "network-request": () => fetch(new Request(lab("cut"), { method: "POST", body: TEXT })),
  aborted: () => fetch(json(), { signal: AbortSignal.abort() }),
  "bad-address": () => fetch("http://["),
  "bad-header": () => fetch(json(), { headers: { "a b": "1" } }),
  // oxlint-disable-next-line unicorn/no-invalid-fetch-options -- the misuse is the check
  "get-with-body": () => fetch(json(), { body: TEXT }),
  redirect: () => fetch(redirect(json()), { redirect: "error" }),
  integrity: () => fetch(json(), { integrity: `sha256-${"A".repeat(43)}=` }),
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("response-read", READS, (read) => read()),
  ...each("response-status", { 200: 200, 201: 201, 404: 404, 500: 500 }, async (status) =>
    whole(await fetch(lab("reply", { status, reason: "Own Words", type: "application/json", text: JSON_TEXT }))),
  ),
  ...each("response-empty", { 200: 200, 204: 204, 205: 205, 304: 304 }, async (status) =>
    whole(await fetch(lab("reply", { status, type: "application/json" }))),
  ),
  ...each("response-untyped", { 200: 200, 204: 204, 500: 500 }, async (status) => {
    const response = await fetch(lab("reply", { status, type: "" }));
    return { contentType: response.headers.get("content-type"), ...(await whole(response)) };
  }),
  ...each("response-json", ODD_JSON, async (text) => {
    const read = async (/** @type {number} */ status) =>
      (await fetch(lab("reply", { status, type: "application/json", text }))).text();
    return { fine: await read(200), failed: await read(500) };
  }),
  "response-empty-head": async () => whole(await fetch(json(), { method: "HEAD" })),
  "response-data-url": async () => whole(await fetch("data:text/plain,inline")),
  "response-blob-url": async () => (await fetch(URL.createObjectURL(new Blob([TEXT])))).text(),
  "response-redirected": async () => whole(await fetch(redirect(json()))),
  "response-redirect-manual": async () => whole(await fetch(redirect(json()), { redirect: "manual" })),
  ...each("response-redirect", { 303: 303, 307: 307 }, (status) =>
    echoed(fetch(redirect(lab("echo"), status), { method: "POST", headers: { "x-lab-a": "1" }, body: TEXT })),
  ),

  async "response-headers"() {
    const { headers } = await fetch(lab("reply", { text: TEXT, header: ["X-Lab-A:1", "x-lab-a:2", "x-lab-b:a: b"] }));
    return {
      own: [...headers].filter(([name]) => name.startsWith("x-lab")),
      type: headers.get("content-type"),
      length: headers.get("content-length"),
      isHeaders: headers instanceof Headers,
      change: thrown(() => headers.set("x-lab-a", "3")),
    };
  },

  async "response-identity"() {
    const call = fetch(json());
    const response = await call;
    return {
      isPromise: call instanceof Promise,
      isResponse: response instanceof Response,
      tag: Object.prototype.toString.call(response),
      sameBody: new Set([response.body, response.body]).size === 1,
      locked: response.body?.locked,
      nativeMethod: await Response.prototype.text.call(response),
    };
  },

  async "response-read-twice"() {
    const response = await fetch(json());
    await response.json();
    return { bodyUsed: response.bodyUsed, again: await ending(response.text()), clone: thrown(() => response.clone()) };
  },

  async "response-read-late"() {
    const response = await fetch(json());
    await (await fetch(json())).text();
    return whole(response);
  },

  async "response-clone"() {
    const response = await fetch(redirect(json()));
    const copy = response.clone().clone();
    return { ...(await whole(copy)), original: await response.text() };
  },

  async "response-identical-calls"() {
    const url = json();
    const responses = await Promise.all([fetch(url), fetch(url)]);
    return Promise.all(responses.map(whole));
  },

  async "response-own-reader"() {
    const reader = (await fetch(binary())).body?.getReader({ mode: "byob" });
    const chunk = await reader?.read(new Uint8Array(1));
    return [...(chunk?.value ?? [])];
  },

  async "response-to-webassembly"() {
    const module = await WebAssembly.compileStreaming(
      fetch(lab("reply", { type: "application/wasm", hex: "0061736d01000000" })),
    );
    return module instanceof WebAssembly.Module;
  },

  async "response-to-cache"({ unsupported }) {
    if (!globalThis.caches) unsupported();
    const [url, cache] = [json(), await caches.open("lab")];
    await cache.put(url, await fetch(url));
    const stored = await cache.match(url);
    return stored && whole(stored);
  },

  ...each("fetch-rejects", FAILURES, async (call) => ({ result: await ending(call()) })),

  // Retry libraries tell a network failure from a bug by this text.
  "fetch-failure-message": async () => plain(String((await reasonOf(fetch(lab("cut")))).message)),

  async "fetch-failure-unhandled"() {
    const controller = new AbortController();
    const reason = new Error("an abort that the check leaves unhandled");
    const reported = new Promise((resolve) => {
      addEventListener("unhandledrejection", (event) => resolve(event.reason === reason), { once: true });
    });
    void fetch(lab("stream", { hold: 1 }), { signal: controller.signal }).then((response) => response.text());
    controller.abort(reason);
    return { reported: await reported };
  },

  async "response-body-cut"() {
    const url = lab("stream", { text: "first", type: "application/json" });
    const result = ending((await fetch(url)).text());
    await order(url, "cut");
    return { result: await result };
  },
};
