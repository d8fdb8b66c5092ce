// Streamed answers must arrive as they are sent and end when the app says so. The lab sends no more until a check
// orders it, so a subject that waits for the whole body runs into the check's deadline.
import { each, ending, heardWithOptions, hungUp, hungUpSoon, lab, next, order, plain, seen, xhr } from "./lab.js";

const FIRST = "data: first\n\n";
const SECOND = "data: second\n\n";

/** Libraries choose what to read by these headers. @type {Record<string, Record<string, string | number>>} */
const KINDS = {
  events: { type: "text/event-stream" },
  ndjson: { type: "application/x-ndjson" },
  json: { type: "application/json" },
  text: { type: "text/plain" },
  download: { type: "application/octet-stream", length: FIRST.length + SECOND.length },
};

/** @param {ReadableStreamDefaultReader<Uint8Array>} reader @param {number} length */
async function readText(reader, length) {
  let text = "";
  while (text.length < length) {
    const { done, value } = await reader.read();
    if (done) break;
    text += new TextDecoder().decode(value);
  }
  return text;
}

/** @param {Record<string, string | number>} kind @param {RequestInit} [init] */
async function begin(kind, init) {
  const url = lab("stream", { ...kind, text: FIRST });
  const { body } = await fetch(url, init);
  if (!body) throw new TypeError("the response has no body");
  const reader = body.getReader();
  return { url, reader, first: await readText(reader, FIRST.length) };
}

/** @param {string} text @param {string} [endpoint] */
const events = (text, endpoint = "stream") => lab(endpoint, { type: "text/event-stream", text });

/** @param {MessageEvent} event */
const message = ({ type, data, lastEventId, origin }) => ({ type, data, lastEventId, origin: plain(origin) });

/** @template T @param {string | URL} url @param {(source: EventSource) => Promise<T>} use */
async function withSource(url, use) {
  const source = new EventSource(url);
  try {
    return await use(source);
  } finally {
    source.close();
  }
}

/** @type {import("./lab.js").Checks} */
export default {
  ...each("stream-chunks", KINDS, async (kind) => {
    const { url, reader, first } = await begin(kind);
    await order(url, SECOND);
    const second = await readText(reader, SECOND.length);
    await order(url, "end");
    return { first, second, rest: await readText(reader, Infinity) };
  }),

  ...each("stream-cancel", KINDS, async (kind) => {
    const { url, reader } = await begin(kind);
    // Not awaited before the question: it stays pending while a subject holds a copy of the stream.
    const cancelled = ending(reader.cancel());
    const closed = await hungUpSoon(url);
    await order(url, "end");
    return { closed, cancelled: await cancelled };
  }),

  "stream-chunks-after-post": async () => (await begin(KINDS.events, { method: "POST", body: "{}" })).first,

  async "stream-abort"() {
    const controller = new AbortController();
    const { url, reader } = await begin(KINDS.events, { signal: controller.signal });
    const read = ending(reader.read());
    controller.abort();
    const closed = await hungUp(url);
    await order(url, "end");
    return { closed, read: await read };
  },

  async "stream-cut"() {
    const { url, reader } = await begin(KINDS.events);
    const read = ending(reader.read());
    await order(url, "cut");
    return { read: await read };
  },

  async "stream-pipe"() {
    const url = events(FIRST);
    const chunks = [];
    for await (const chunk of (await fetch(url)).body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if (chunks.push(chunk) === 1) await order(url, "end");
    }
    return chunks.join("");
  },

  async "xhr-stream"() {
    const [url, request] = [events(FIRST), new XMLHttpRequest()];
    const ended = xhr("GET", url, { request });
    while (request.responseText.length < FIRST.length) await next(request, "progress");
    const early = { state: request.readyState, text: request.responseText };
    request.abort();
    await ended;
    return { ...early, closed: await hungUp(url) };
  },

  "event-source-open": () =>
    withSource(new URL(events(FIRST), location.href), async (source) => {
      const before = source.readyState;
      await next(source, "open");
      return { before, after: source.readyState, url: plain(source.url), withCredentials: source.withCredentials };
    }),

  "event-source-messages": () =>
    withSource(
      events(": comment\n\nid: 1\ndata: a\ndata: é\n\nevent: named\ndata: {}\n\nevent: last\ndata:\n\n"),
      async (source) => {
        /** @type {Record<string, unknown[]>} */
        const got = { handler: [], listener: [], named: [], removed: [] };
        const into = (/** @type {string} */ key) => (/** @type {MessageEvent} */ event) =>
          got[key].push(message(event));
        const removed = into("removed");
        Object.assign(source, { onmessage: into("handler") });
        source.addEventListener("message", into("listener"));
        source.addEventListener("named", into("named"));
        source.addEventListener("message", removed);
        source.removeEventListener("message", removed);
        await next(source, "last");
        return got;
      },
    ),

  "event-source-listener-options": () => withSource(events(`${FIRST}data: last\n\n`), heardWithOptions),

  "event-source-reconnect"() {
    const url = events("retry: 20\nid: 7\ndata: once\n\n", "reply");
    return withSource(url, async (source) => {
      await next(source, "error");
      const between = source.readyState;
      const again = message(await next(source, "message"));
      source.close();
      return { between, again, lastEventId: (await seen(url, 2))[1].headers["last-event-id"] };
    });
  },

  "event-source-close"() {
    const url = events(FIRST);
    return withSource(url, async (source) => {
      await next(source, "message");
      source.close();
      return { state: source.readyState, closed: await hungUp(url), connections: (await seen(url)).length };
    });
  },

  "event-source-refused": () =>
    withSource(lab("reply", { status: 500, type: "text/event-stream" }), async (source) => {
      await next(source, "error");
      return { state: source.readyState };
    }),
};
