// An XMLHttpRequest must report its answer, its failures and its progress as the browser's own does.
import { BYTES_HEX, TEXT, each, lab, next, order, plain, redirect, seen, shown, thrown, xhr } from "./lab.js";

const EVENTS = ["readystatechange", "loadstart", "progress", "load", "error", "abort", "timeout", "loadend"];
const text = (value = TEXT) => lab("reply", { text: value });

/** @type {Record<string, [XMLHttpRequestResponseType, Record<string, string>]>} */
const TYPES = {
  default: ["", { text: '{"a": 1}', type: "application/json" }],
  text: ["text", { text: TEXT }],
  json: ["json", { text: '{"a": [1, null]}', type: "application/json" }],
  "bad-json": ["json", { text: "{", type: "application/json" }],
  "array-buffer": ["arraybuffer", { hex: BYTES_HEX, type: "application/octet-stream" }],
  blob: ["blob", { hex: BYTES_HEX, type: "application/x-lab" }],
  document: ["document", { text: "<p>html</p>", type: "text/html" }],
  xml: ["", { text: "<a>xml</a>", type: "application/xml" }],
};

/** @param {XMLHttpRequest} request */
function fields({ readyState, status, statusText, responseURL, response }) {
  return { readyState, status, statusText, url: plain(responseURL), response };
}

/** A request and its events in order. Only the first of each event that repeats with the network's pace is kept. */
function watched() {
  const request = new XMLHttpRequest();
  /** @type {string[]} */
  const events = [];
  for (const type of EVENTS) {
    request.addEventListener(type, () => {
      const entry = type === "readystatechange" ? `state ${request.readyState}` : type;
      if (!(["progress", "state 3"].includes(entry) && events.includes(entry))) events.push(entry);
    });
  }
  return { request, events };
}

/** @param {string} url @param {(request: XMLHttpRequest) => void} [prepare] */
async function story(url, prepare) {
  const { request, events } = watched();
  await xhr("GET", url, { request, prepare });
  return { ...fields(request), events };
}

/** @param {XMLHttpRequestResponseType} responseType @param {Record<string, string | number>} reply */
async function readAs(responseType, reply) {
  const request = await xhr("GET", lab("reply", reply), { prepare: (opened) => (opened.responseType = responseType) });
  return {
    response: await shown(request.response),
    responseType: request.responseType,
    sameEachTime: new Set([request.response, request.response]).size === 1,
    readText: thrown(() => request.responseText),
    xml: responseType === "" ? await shown(request.responseXML) : null,
  };
}

/** @type {Record<string, (request: XMLHttpRequest) => Promise<unknown>>} */
const ENDINGS = {
  load: (request) => xhr("GET", text(), { request }),
  error: (request) => xhr("GET", lab("cut"), { request }),
  timeout: (request) => xhr("GET", lab("stream", { hold: 1 }), { request: Object.assign(request, { timeout: 20 }) }),
  async abort(request) {
    const url = lab("stream", { hold: 1 });
    await Promise.all([xhr("GET", url, { request }), seen(url).then(() => request.abort())]);
  },
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("xhr-response", TYPES, ([responseType, reply]) => readAs(responseType, reply)),
  // Many libraries read the body of failures only.
  ...each("xhr-response-failed", TYPES, ([responseType, reply]) => readAs(responseType, { ...reply, status: 500 })),
  "xhr-response-untyped": () => readAs("", { type: "" }),
  "xhr-response-large": async () =>
    (await xhr("GET", lab("reply", { text: "0123456789", repeat: 150_000 }))).responseText.length,

  "xhr-events-success": () => story(text()),
  "xhr-events-404": () => story(lab("reply", { status: 404, reason: "Own Words", text: TEXT })),
  "xhr-events-204": () => story(lab("reply", { status: 204 })),
  "xhr-events-redirect": () => story(redirect(text())),
  "xhr-events-network-error": () => story(lab("cut")),
  "xhr-events-timeout": () => story(lab("stream", { hold: 1 }), (request) => (request.timeout = 20)),

  async "xhr-events-abort"() {
    const [url, { request, events }] = [lab("stream", { hold: 1 }), watched()];
    const ended = xhr("GET", url, { request });
    await seen(url);
    request.abort();
    const atOnce = [...events];
    await ended;
    return { ...fields(request), atOnce, events };
  },

  async "xhr-events-body-cut"() {
    const [url, { request, events }] = [lab("stream", { text: "first" }), watched()];
    request.addEventListener("progress", () => order(url, "cut"), { once: true });
    await xhr("GET", url, { request });
    return { status: request.status, last: events.slice(-2) };
  },

  "xhr-events-sync"() {
    const { request, events } = watched();
    request.open("GET", text(), false);
    request.send();
    return { ...fields(request), events };
  },

  "xhr-sync-failure"() {
    const request = new XMLHttpRequest();
    request.open("GET", lab("cut"), false);
    return thrown(() => request.send());
  },

  async "xhr-events-upload"() {
    const request = new XMLHttpRequest();
    /** @type {string[]} */
    const events = [];
    for (const type of ["loadstart", "load", "error", "loadend"]) {
      request.upload.addEventListener(type, (event) => events.push(`${type} ${Reflect.get(event, "loaded")}`));
    }
    await xhr("POST", lab("echo"), { request, body: TEXT });
    return events;
  },

  async "xhr-handlers"() {
    const request = new XMLHttpRequest();
    /** @type {unknown[]} */
    const calls = [];
    /** @this {XMLHttpRequest} @param {Event} event */
    function handler(event) {
      if (this.readyState === 4)
        calls.push([event.type, this === request, event.target === request, this.responseText]);
    }
    Object.assign(request, { onreadystatechange: handler, onload: handler });
    request.addEventListener("load", () => calls.push("listener"));
    await xhr("GET", text(), { request });
    return { calls, readBack: typeof request.onload };
  },

  ...each("xhr-handlers-until", ENDINGS, async (end) => {
    const request = new XMLHttpRequest();
    const called = new Set();
    for (const type of EVENTS) Reflect.set(request, `on${type}`, () => called.add(type));
    await end(request);
    return { called: [...called] };
  }),

  async "xhr-handler-set-after-send"() {
    const request = new XMLHttpRequest();
    const ended = xhr("GET", text(), { request });
    const states = new Set();
    Object.assign(request, { onreadystatechange: () => states.add(request.readyState) });
    await ended;
    return [...states];
  },

  async "xhr-listener-removed"() {
    const request = new XMLHttpRequest();
    let calls = 0;
    const listener = () => (calls += 1);
    request.addEventListener("load", listener);
    request.removeEventListener("load", listener);
    Object.assign(request, { onload: listener }, { onload: null });
    await xhr("GET", text(), { request });
    return calls;
  },

  async "xhr-response-headers"() {
    const request = await xhr("GET", lab("reply", { header: ["X-Lab-A:1", "x-lab-a:2", "x-lab-b:a: b"] }));
    return {
      one: request.getResponseHeader("X-LAB-A"),
      missing: request.getResponseHeader("x-lab-none"),
      all: request
        .getAllResponseHeaders()
        .split("\r\n")
        .filter((line) => line.startsWith("x-lab")),
    };
  },

  async "xhr-override-mime-type"() {
    /** @param {XMLHttpRequest} request */
    const prepare = (request) => request.overrideMimeType("text/plain; charset=windows-1252");
    return (await xhr("GET", lab("reply", { hex: "e9" }), { prepare })).responseText;
  },

  async "xhr-reuse"() {
    const { request, events } = watched();
    const first = fields(await xhr("GET", text("first"), { request }));
    const second = fields(await xhr("POST", text("second"), { request, body: TEXT }));
    return { first, second, events };
  },

  async "xhr-reuse-in-handler"() {
    const request = new XMLHttpRequest();
    await xhr("GET", text("first"), { request });
    request.open("GET", text("second"));
    const cleared = fields(request);
    request.send();
    await next(request, "load");
    request.open("GET", text("third"));
    request.send();
    await next(request, "load");
    return { cleared, last: request.responseText };
  },

  "xhr-unsent"() {
    const request = new XMLHttpRequest();
    const { timeout, withCredentials, responseType } = request;
    return { ...fields(request), timeout, withCredentials, responseType, headers: request.getAllResponseHeaders() };
  },
};
