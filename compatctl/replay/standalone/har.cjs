// Answers from flow.har. Playwright's routeFromHAR gives one address the same answer each time, also after a write.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { isDeepStrictEqual } = require("node:util");
const { recording } = require("./files.cjs");
const { secret } = require("./secrets.cjs");

/** @typedef {{ method: string, url: URL, body: unknown }} Call */
/** @typedef {{ status: number, headers: Record<string, string>, body: Buffer }} Answer A status of 0 never came. */

/** A part of a path with a digit in it may be an id that the page makes up anew. @param {URL} url */
const shapeOf = (url) => url.origin + url.pathname.replace(/[^/]*\d[^/]*/g, "#");

/** @param {any} response @returns {Answer} */
function answerOf({ status, headers, content }) {
  /** @type {Record<string, string>} */
  const joined = {};
  for (const { name, value } of headers) {
    const key = name.toLowerCase();
    joined[key] = [joined[key], secret(value)].filter(Boolean).join(key === "set-cookie" ? "\n" : ", ");
  }
  return { status, headers: joined, body: Buffer.from(secret(content.text), content.encoding ?? "utf8") };
}

/** @param {any} entry */
function recordedCall({ request, response, _step }) {
  const posted = secret(request.postData?.text ?? "null");
  const body = request.method === "OPTIONS" ? null : JSON.parse(posted);
  return { method: request.method, url: new URL(secret(request.url)), body, step: _step, response, isUsed: false };
}

class Har {
  /** @type {ReturnType<typeof recordedCall>[]} */
  #entries = JSON.parse(readFileSync(join(__dirname, "flow.har"), "utf8")).log.entries.map(recordedCall);

  /** The nearest recorded answer. Among equals, each is given once, and the last after that. @param {Call} call @param {number} step */
  answer(call, step) {
    const ofMethod = this.#entries.filter(({ method }) => method === call.method);
    let alike = ofMethod.filter(({ url }) => url.origin === call.url.origin && url.pathname === call.url.pathname);
    if (!alike.length && !/\.\w+$/.test(call.url.pathname)) alike = ofMethod.filter(({ url }) => shapeOf(url) === shapeOf(call.url));
    const latest = (/** @type {typeof alike} */ among) => Math.max(...among.map((each) => each.step).filter((at) => at <= step));
    /** @type {((entry: typeof alike[0], among: typeof alike) => boolean)[]} */
    const wishes = [
      (entry) => entry.url.search === call.url.search,
      (entry) => isDeepStrictEqual(entry.body, call.body),
      (entry, among) => entry.step === latest(among),
    ];
    for (const wish of wishes) {
      const better = alike.filter((entry, _, among) => wish(entry, among));
      if (better.length) alike = better;
    }
    const found = alike.find(({ isUsed }) => !isUsed) ?? alike.at(-1);
    if (found) found.isUsed = true;
    return found && answerOf(found.response);
  }

  /** What a built folder serves for an address that is no file of it. @param {URL} url */
  pageFor({ origin, pathname }) {
    const path = pathname.replace(/\/$/, "");
    const pages = recording.indexPage && origin === recording.origin ? [`${path}/index.html`, `${path}.html`, recording.indexPage] : [];
    return pages.map((page) => this.answer({ method: "GET", url: new URL(origin + page), body: null }, 0)).find(Boolean);
  }
}

module.exports = { Har };
