// The `app` of a flow's test: it serves the recorded app, with the library if asked, and notes its calls and errors.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { serveCdn } = require("./cdn.cjs");
const { findFile, recording } = require("./files.cjs");
const { Har } = require("./har.cjs");
const { secret, storageState } = require("./secrets.cjs");
const { withOtherSubject } = require("./subject.cjs");

/** @typedef {import("./har.cjs").Call & { headers: Record<string, string> }} Call */
/** @typedef {import("./har.cjs").Answer} Answer */
/** @typedef {import("./subject.cjs").OtherSubject} OtherSubject */

const QUIET_MS = 400;
const LONGEST_WAIT_MS = 5000;
const MOST_REDIRECTS = 20;
const PAGE_OPENING = /^(?:\xef\xbb\xbf)?(?:\s|<!--.*?-->|<!doctype[^>]*>|<html(?:\s[^>]*)?>|<head(?:\s[^>]*)?>)*/is;

/** @param {string} name */
const beside = (name) => join(__dirname, name);

/** By its meaning, as compatctl compares it. @param {any} request */
async function bodyOf(request) {
  const [raw, type] = [request.postDataBuffer(), request.headers()["content-type"] ?? ""];
  if (!raw?.length) return null;
  try {
    if (!/^(multipart\/|application\/x-www-form-urlencoded)/i.test(type)) return JSON.parse(String(raw));
    const form = await new Response(raw, { headers: { "content-type": type } }).formData();
    return Object.fromEntries([...form.keys()].map((name) => [name, form.getAll(name).length > 1 ? form.getAll(name) : form.get(name)]));
  } catch {
    return String(raw);
  }
}

/** @param {Call} call */
const nameOf = ({ method, url }) => `${method} ${url.origin === recording.origin ? "" : url.origin}${safelyDecoded(url.pathname)}`;

/** @param {string} path */
function safelyDecoded(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** @param {Answer} answer */
const isRedirect = ({ status, headers }) => status >= 300 && status < 400 && Boolean(headers.location);

class App {
  /** @type {string[]} */
  errors = [];
  quietMs = QUIET_MS;
  /** @type {Call[]} */
  #calls = [];
  #har = new Har();
  #step = 0;
  #pages = 0;
  #lastCallAt = 0;
  #isOffline = false;
  #withLibrary = false;
  #page;
  #other;

  /** @param {any} page @param {OtherSubject} [other] */
  constructor(page, other) {
    this.#page = page;
    this.#other = other;
  }

  /** From here on, the recording answers every request. @param {{ withLibrary: boolean }} side */
  async serve({ withLibrary }) {
    const [page, context] = [this.#page, this.#page.context()];
    this.#withLibrary = withLibrary;
    await context.route(() => true, (/** @type {any} */ route) => this.#route(route));
    await serveCdn(context, this.#other);
    const seeding = `${readFileSync(beside("seeding.js"), "utf8")}(${recording.dateMs - Date.now()})`;
    await page.addInitScript(`if (window === top) ${seeding};\n${withLibrary ? secret(readFileSync(beside("init.js"), "utf8")) : ""}`);
    page.on("pageerror", (/** @type {Error} */ error) => this.errors.push(error.message));
    // The browser's own lines, such as those for failed requests, have no arguments.
    page.on("console", (/** @type {any} */ line) => /^(error|assert)$/.test(line.type()) && line.args().length && this.errors.push(line.text()));
    page.on("dialog", (/** @type {any} */ dialog) =>
      dialog.type() === "confirm" && recording.dismissesConfirms ? dialog.dismiss() : dialog.accept(dialog.defaultValue() || recording.promptAnswer),
    );
  }

  /** Ends a step. The next step's answers are then due. */
  async settled() {
    const isLoad = this.#step === 0;
    if (isLoad) await sleep(recording.warmUpMs);
    await this.quiet();
    if (isLoad && this.#withLibrary && !this.#pages) throw new Error("No page was served that the library could be added to.");
    this.#step += 1;
  }

  /** Waits until the page and its requests have stopped changing. */
  async quiet() {
    let [shown, changedAt] = ["", performance.now()];
    const deadline = changedAt + LONGEST_WAIT_MS;
    while (performance.now() < Math.min(deadline, Math.max(changedAt, this.#lastCallAt) + this.quietMs)) {
      const now = await this.#page.content().catch(() => `loading at ${performance.now()}`);
      if (now !== shown) [shown, changedAt] = [now, performance.now()];
      await sleep(50);
    }
  }

  /** A call's answer has been chosen, and is given once this resolves. @param {import("./har.cjs").Call} _call */
  async beforeAnswering(_call) {}

  /**
   * For each such call so far, the value of one field, or the whole call.
   * @param {string} name Such as "POST /notes".
   * @param {string[]} field Such as "body", "text". It begins with "query", "body" or "headers".
   */
  sent(name, ...field) {
    const calls = this.#calls.filter((call) => nameOf(call) === name);
    const parts = calls.map(({ url, body, headers }) => ({ query: Object.fromEntries(url.searchParams), body, ...(field.length && { headers }) }));
    return parts.map((call) => field.reduce((/** @type {any} */ value, key) => value?.[key] ?? null, call));
  }

  /** @param {boolean} isOffline */
  async setOffline(isOffline) {
    this.#isOffline = isOffline;
    await this.#page.context().setOffline(isOffline);
  }

  /** @param {any} route */
  async #route(route) {
    const request = route.request();
    const own = this.#librarysOwn(new URL(request.url()), request.resourceType());
    if (own) return route.fulfill(own);
    if (this.#isOffline) return route.abort("internetdisconnected");
    const call = { method: request.method(), url: new URL(request.url()), body: await bodyOf(request), headers: request.headers() };
    const isPage = request.isNavigationRequest();
    const answer = isPage ? (this.#answer(call) ?? this.#har.pageFor(call.url)) : this.#followed(call);
    if (!answer) return route.abort("connectionrefused");
    if (!answer.status) return undefined;
    if (!isPage) await this.beforeAnswering(call);
    const isTop = isPage && call.url.origin === recording.origin && !request.frame().parentFrame();
    return route.fulfill(isRedirect(answer) && isPage ? asRedirectingPage(answer) : isTop ? this.#asTopPage(answer) : answer);
  }

  /** @param {Call} call */
  #answer(call) {
    this.#calls.push(call);
    this.#lastCallAt = performance.now();
    return this.#har.answer(call, this.#step);
  }

  /** Playwright does not route where a redirect leads, so it is followed here. @param {Call} call @returns {Answer | undefined} */
  #followed(call, left = MOST_REDIRECTS) {
    const answer = this.#answer(call);
    if (!answer || !isRedirect(answer) || !left) return answer;
    const again = answer.status > 303 ? {} : { method: "GET", body: null };
    return this.#followed({ ...call, ...again, url: new URL(answer.headers.location, call.url) }, left - 1);
  }

  /** Its script, and its collector's replies. @param {URL} url @param {string} type */
  #librarysOwn(url, type) {
    if (url.href === recording.library && url.origin === recording.origin) return { contentType: "text/javascript; charset=utf-8", body: this.#script() };
    const { collector } = recording;
    if (!collector || !`${url.pathname}/`.startsWith(`${collector.path.replace(/\/$/, "")}/`)) return undefined;
    const reply = collector.replies[url.pathname] && findFile(__dirname, collector.replies[url.pathname]);
    return { contentType: type === "script" ? "text/javascript" : "application/json", body: reply?.body ?? "{}" };
  }

  /** A framework that takes over the whole document would find a tag that it did not render. */
  #script() {
    return `${this.#other?.script ?? readFileSync(beside("library.js"))}\n;document.currentScript?.remove();`;
  }

  /** @param {Answer} answer */
  #asTopPage({ status, headers, body }) {
    if (!/html/.test(headers["content-type"] ?? "")) return { status, headers, body };
    const tag = this.#withLibrary ? `<script src="${recording.library}"></script>` : "";
    const page = body.toString("latin1").replace(PAGE_OPENING, (opening) => opening + tag);
    // The seeding reads this, so that a reloaded page does not draw the same ids again.
    const timing = { "server-timing": `compatctl-page;desc=${(this.#pages += 1)}` };
    return { status, headers: { ...headers, ...timing }, body: Buffer.from(page, "latin1") };
  }
}

/** A page's redirect is one more navigation, which Playwright does route. @param {Answer} answer */
function asRedirectingPage({ headers: { location, "set-cookie": cookies } }) {
  const body = `<script>location.replace(${JSON.stringify(location).replaceAll("<", "\\u003c")})</script>`;
  return { headers: { "content-type": "text/html", ...(cookies && { "set-cookie": cookies }) }, body };
}

/** A point by its shares of the element's width and height. @param {any} locator @param {number} across @param {number} down */
async function pointIn(locator, across, down) {
  const { width, height } = await locator.boundingBox();
  return { x: width * across, y: height * down };
}

/** @param {any} page */
const middleOf = (page) => [page.viewportSize().width / 2, page.viewportSize().height / 2];

const fixtures = {
  app: [
    /** @param {{ page: any }} given @param {(app: App) => Promise<void>} use */
    ({ page }, use) => withOtherSubject(process.env.SUBJECT, (other) => use(new App(page, other))),
    { timeout: 300_000 },
  ],
};

const options = {
  browserName: "chromium",
  // No name resolves, so that nothing can reach the app's real server.
  launchOptions: { executablePath: process.env.CHROMIUM || undefined, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] },
  viewport: recording.viewport,
  storageState,
  actionTimeout: 10_000,
  bypassCSP: true,
  serviceWorkers: "block",
};

module.exports = { App, beside, fixtures, middleOf, options, pointIn, secret };
