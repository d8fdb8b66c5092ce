// Answers the app's API calls as they were answered when recorded, after the same delays.
const { isDeepStrictEqual } = require("node:util");
const { readAll, recording } = require("./files.cjs");

/** @typedef {import("node:http").IncomingMessage} Incoming */
/** @typedef {{ afterMs: number, status: number, data: unknown }} Answer */

/** @type {Answer} */
const NOT_RECORDED = { afterMs: 40, status: 404, data: { error: "not found" } };

/** @param {string} text @param {string} [type] @returns {any} */
function parsed(text, type = "") {
  if (type.startsWith("application/x-www-form-urlencoded")) return Object.fromEntries(new URLSearchParams(text));
  try {
    return text ? JSON.parse(text) : null;
  } catch {
    return text;
  }
}

/** A socket message's id only pairs it with its reply. @param {string} method @param {any} body */
const content = (method, body) => (method === "MESSAGE" && body?.op ? JSON.parse(JSON.stringify({ ...body, id: undefined })) : body);

/** Each cookie is a header of its own, and a boundary is random. @param {Incoming} request */
function headersOf({ headers }) {
  const cookies = (headers.cookie ?? "").split("; ").map((cookie) => cookie.split(/=(.*)/));
  const type = headers["content-type"]?.replace(/boundary=\S+/, "boundary");
  return { ...headers, "content-type": type, ...Object.fromEntries(cookies.map(([k, v]) => [`cookie:${k}`, v])) };
}

class Api {
  /** @type {Record<string, unknown>[]} */
  calls = [];
  /** @type {Set<string>} Paths at which the app had no script for a worker. */
  missingWorkers = new Set();
  open = 0;
  lastActivity = performance.now();
  hasBegun = false;
  #used = new Set();
  /** @type {NodeJS.Timeout[]} */
  #timers = [];
  /** @type {Set<import("node:stream").Duplex>} */
  #connections = new Set();

  /** @param {string} path */
  static serves = (path) => path.startsWith(recording.api) || recording.exchanges.some((/** @type {any} */ e) => e.path === path);

  /** @param {Incoming} request @param {URL} url @param {import("node:http").ServerResponse} response */
  async answer(request, url, response) {
    const body = parsed(String(await readAll(request)), request.headers["content-type"]);
    this.#receive(request, request.method ?? "", url, body, ({ status, data }, isStream) => {
      const headers = { "cache-control": "no-store", "content-type": isStream ? "text/event-stream" : "application/json" };
      if (!response.headersSent) response.writeHead(status, headers);
      if (isStream) response.write(`data: ${JSON.stringify(data)}\n\n`);
      else response.end(JSON.stringify(data));
    });
  }

  /** @param {Incoming} request @param {URL} url @param {any} socket */
  listen(request, url, socket) {
    this.#connections.add(request.socket);
    socket.on("message", (/** @type {Buffer} */ raw, /** @type {boolean} */ isBinary) => {
      const body = isBinary ? { binary: parsed(String(raw)) } : parsed(String(raw));
      this.#receive(request, "MESSAGE", url, body, ({ status, data }) =>
        socket.send(JSON.stringify({ id: body?.id ?? null, status, data })),
      );
    });
  }

  /** A call that the app's own server answers. @param {Incoming} request @param {URL} url @param {Buffer} raw */
  noteOther(request, url, raw) {
    this.#note(request, request.method ?? "", url, parsed(String(raw), request.headers["content-type"]), false);
  }

  /** @param {Incoming} request @param {string} method @param {URL} url @param {unknown} body @param {boolean} is_ordered */
  #note(request, method, url, body, is_ordered) {
    const [path, query] = [decodeURI(url.pathname), [...url.searchParams]];
    this.calls.push({ method, path, query, body: content(method, body), is_ordered, headers: headersOf(request) });
  }

  dropConnections() {
    for (const connection of this.#connections) connection.destroy();
  }

  stop() {
    this.#timers.forEach(clearTimeout);
  }

  /**
   * @param {Incoming} request @param {string} method @param {URL} url @param {unknown} body
   * @param {(answer: Answer, isStream: boolean) => void} send
   */
  #receive(request, method, url, body, send) {
    /** @type {any[]} */
    const near = recording.exchanges.filter((/** @type {any} */ e) => e.method === method && e.path === url.pathname);
    const same = near.filter(
      (e) => isDeepStrictEqual([e.query, content(method, e.body)], [[...url.searchParams], content(method, body)]),
    );
    const exchange = same.find((each) => !this.#used.has(each)) ?? same.at(-1);
    this.#used.add(exchange);
    this.#connections.add(request.socket);
    const { poll = false, stream = false } = exchange ?? near[0] ?? {};
    this.#note(request, method, url, body, this.hasBegun && !poll);
    for (const answer of exchange?.answers.length ? exchange.answers : [NOT_RECORDED]) {
      const release = () => {
        this.open -= 1;
        if (!poll) this.lastActivity = performance.now();
        send(answer, stream && answer !== NOT_RECORDED);
      };
      this.open += 1;
      this.#timers.push(setTimeout(release, answer.afterMs));
    }
  }
}

module.exports = { Api };
