// The endpoints under /lab/<endpoint>/<id> that the checks talk to.
const { createHash } = require("node:crypto");
const { EventEmitter, once } = require("node:events");
const { gzipSync } = require("node:zlib");
const { readAll } = require("./files.cjs");

/** @typedef {import("node:http").IncomingMessage} Incoming */
/** @typedef {import("node:http").ServerResponse} Outgoing */

const LONGEST_SHOWN_BYTES = 256;
const CLOSING_WAIT_MS = 1500;

/** What happened under one id. */
class Channel extends EventEmitter {
  /** @type {unknown[]} */
  seen = [];
  /** @type {string[]} */
  orders = [];
  hungUp = false;
  /** @type {Buffer | undefined} */
  page;

  /** @param {unknown} entry */
  record(entry) {
    this.seen.push(entry);
    this.emit("change");
  }

  /** @param {() => unknown} holds */
  async until(holds) {
    while (!holds()) await once(this, "change");
  }

  async nextOrder() {
    await this.until(() => this.orders.length);
    return this.orders.shift() ?? "";
  }
}

/** @param {Buffer} data */
function describeBytes(data) {
  if (data.length > LONGEST_SHOWN_BYTES) return { bytes: data.length, sha256: createHash("sha256").update(data).digest("hex") };
  return Buffer.from(String(data)).equals(data) ? String(data) : { hex: data.toString("hex") };
}

/** @param {string} type @param {Buffer} body */
async function describeBody(type, body) {
  if (!type.startsWith("multipart/")) return describeBytes(body);
  const form = await new Response(new Uint8Array(body), { headers: { "content-type": type } }).formData().catch(() => null);
  if (!form) return { unreadable: "the body does not match the boundary in Content-Type" };
  const parts = [...form].map(async ([name, value]) =>
    typeof value === "string"
      ? { name, filename: null, type: "text/plain", body: describeBytes(Buffer.from(value)) }
      : { name, filename: value.name, type: value.type, body: describeBytes(Buffer.from(await value.arrayBuffer())) },
  );
  return { parts: await Promise.all(parts) };
}

/** @param {Incoming} request @param {URL} url @param {Buffer} body */
async function describeRequest(request, url, body) {
  const headers = Object.entries(request.headersDistinct).map(([name, values]) => [name, values?.join(", ")]);
  const described = await describeBody(request.headers["content-type"] ?? "", body);
  return { method: request.method, query: url.search.slice(1), headers: Object.fromEntries(headers), body: described };
}

/** @param {Incoming} request @param {URLSearchParams} query @param {Outgoing} response */
function allowOrigin({ headers }, query, response) {
  if (query.get("cors") === "any") response.setHeader("Access-Control-Allow-Origin", "*");
  if (query.get("cors") === "strict" && /^https?:\/\/[\w.-]+\.localhost(:\d+)?$/.test(headers.origin ?? "")) {
    response.setHeader("Access-Control-Allow-Origin", headers.origin ?? "");
    response.setHeader("Access-Control-Allow-Credentials", "true");
  }
}

/** @param {URLSearchParams} query @param {Outgoing} response */
function setAskedHeaders(query, response) {
  if (query.get("type") !== "") response.setHeader("Content-Type", query.get("type") ?? "text/plain; charset=utf-8");
  response.setHeader("X-Content-Type-Options", "nosniff");
  for (const [name, value] of query.getAll("header").map((header) => header.split(/:(.*)/))) response.appendHeader(name, value);
}

/** @param {URLSearchParams} query @param {Outgoing} response */
function reply(query, response) {
  const unit = query.has("hex") ? Buffer.from(query.get("hex") ?? "", "hex") : Buffer.from(query.get("text") ?? "");
  const body = Buffer.concat(Array.from({ length: Number(query.get("repeat") ?? 1) }, () => unit));
  setAskedHeaders(query, response);
  if (query.has("gzip")) response.setHeader("Content-Encoding", "gzip");
  response.statusCode = Number(query.get("status") ?? 200);
  response.statusMessage = query.get("reason") ?? "";
  response.end(query.has("gzip") ? gzipSync(body) : body);
}

/** @param {URLSearchParams} query @param {Outgoing} response @param {Channel} channel */
async function stream(query, response, channel) {
  setAskedHeaders(query, response);
  // Chromium would otherwise drain a cancelled answer for 5 s, hoping to reuse the connection.
  response.setHeader("Connection", "close");
  if (query.has("length")) response.setHeader("Content-Length", query.get("length") ?? 0);
  let order = "";
  response.on("close", () => {
    channel.hungUp ||= !response.writableEnded && order !== "cut";
    channel.emit("change");
  });
  order = query.has("hold") ? await channel.nextOrder() : (query.get("text") ?? "");
  while (order !== "end" && order !== "cut" && !response.writableEnded) {
    response.flushHeaders();
    if (order) response.write(order);
    order = await channel.nextOrder();
  }
  if (order === "cut") response.socket?.end();
  else response.end();
}

class Lab {
  /** @type {Map<string, Channel>} */
  #channels = new Map();
  /** @type {(() => void)[]} */
  #closers = [];

  /** @param {Incoming} request @param {URL} url @param {Outgoing} response */
  async answer(request, url, response) {
    const [endpoint, channel] = this.#address(url);
    const query = url.searchParams;
    const json = (/** @type {unknown} */ value) =>
      response.writableEnded || response.setHeader("Content-Type", "application/json; charset=utf-8").end(JSON.stringify(value));
    allowOrigin(request, query, response);
    if (request.method === "OPTIONS" && request.headers["access-control-request-method"]) {
      const allowed = { "Access-Control-Allow-Methods": "PUT", "Access-Control-Max-Age": "0" };
      const headers = "authorization, content-type, x-lab-allowed";
      return response.writeHead(204, { ...allowed, "Access-Control-Allow-Headers": headers }).end();
    }
    if (/^(echo|reply|cut|stream|socket)$/.test(endpoint)) channel.record(await describeRequest(request, url, await readAll(request)));
    if (endpoint === "stream" || endpoint === "seen") this.#closers.push(() => response.end());
    switch (endpoint) {
      case "ping":
        return json(true);
      case "reset":
        for (const close of this.#closers.splice(0)) close();
        return json(true);
      case "echo":
        return json(channel.seen.at(-1));
      case "reply":
        return reply(query, response);
      case "page":
        if (request.method === "PUT") channel.page = await readAll(request);
        setAskedHeaders(query, response);
        return response.setHeader("Content-Type", "text/html; charset=utf-8").end(channel.page);
      case "cut":
        return response.destroy();
      case "stream":
        return stream(query, response, channel);
      case "seen":
        await channel.until(() => channel.seen.length >= Number(query.get("count") ?? 1));
        return json(query.has("forget") ? channel.seen.splice(0) : channel.seen);
      case "order":
        channel.orders.push(query.get("text") ?? "");
        channel.emit("change");
        return json(true);
      case "hung-up":
        await Promise.race([channel.until(() => channel.hungUp), new Promise((done) => setTimeout(done, CLOSING_WAIT_MS))]);
        return json(channel.hungUp);
      default:
        return response.writeHead(404).end();
    }
  }

  /** @param {Incoming} request @param {URL} url @param {any} socket */
  listen(request, url, socket) {
    const [, channel] = this.#address(url);
    const opened = describeRequest(request, url, Buffer.alloc(0)).then((entry) => channel.record(entry));
    this.#closers.push(() => socket.terminate());
    if (url.searchParams.has("text")) socket.send(url.searchParams.get("text"));
    socket.on("message", (/** @type {Buffer} */ data, /** @type {boolean} */ binary) => {
      const closing = !binary && /^close (\d{4}) (\w*)$/.exec(String(data));
      if (closing) socket.close(Number(closing[1]), closing[2]);
      else if (!binary && String(data) === "cut") socket.terminate();
      else socket.send(data, { binary });
    });
    socket.on("close", async (/** @type {number} */ code, /** @type {Buffer} */ reason) => {
      await opened;
      if (code !== 1006) channel.record({ code: code === 1005 ? 0 : code, reason: String(reason) });
    });
  }

  /** @param {URL} url @returns {[string, Channel]} */
  #address(url) {
    const [endpoint = "", id = ""] = url.pathname.split("/").slice(2);
    const channel = this.#channels.get(id) ?? new Channel();
    this.#channels.set(id, channel);
    return [endpoint, channel];
  }
}

/** @param {Set<string>} asked */
const chooseProtocol = (asked) => [...asked].find((name) => /^lab\.v[12]$/.test(name)) ?? false;

module.exports = { Lab, chooseProtocol };
