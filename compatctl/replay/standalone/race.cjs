// The `app` of a race's test: a flow's, which can also hold an answer back and read what the page shows.
const { setTimeout: sleep } = require("node:timers/promises");
const { recording } = require("./files.cjs");
const flow = require("./flow.cjs");

/** @typedef {{ name: string, nth: number, asked: Signal, due: Signal }} Held */
/** @typedef {{ given: Promise<unknown>, give: () => void }} Signal */

/** An app may wait for the user to pause before it calls. */
const QUIET_MS = 900;
/** A mended app may take no input until it has its answer, or never make the call. */
const [LONGEST_HOLD_MS, LONGEST_WAIT_FOR_A_CALL_MS] = [8000, 2000];

/** A time or an id in an address may be another on each visit. @param {string} name */
const withoutMadeUp = (name) => name.replace(/[\w-]{6,}/g, (word) => (/\d/.test(word) ? "#" : word));

/** @returns {Signal} */
function signal() {
  let give = () => {};
  const given = new Promise((resolve) => (give = () => resolve(0)));
  return { given, give };
}

/** @param {Signal} awaited @param {number} ms */
const within = (awaited, ms) => Promise.race([awaited.given, sleep(ms, 0, { ref: false })]);

/** Runs in the page. Its visible texts and its fields' values, in their order. @param {string} masks */
function shownTexts(masks) {
  /** @param {any} element @returns {string[]} */
  function textsOf(element) {
    if (element.matches("script") || (masks && element.matches(masks))) return [];
    const framed = element.localName === "iframe" && element.contentDocument?.documentElement;
    const isBox = element.matches("input[type=checkbox], input[type=radio]");
    const isVisible = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const texts = [isBox ? `${element.checked ? "" : "not "}checked` : element.matches("input, textarea, select") ? element.value : "", ""];
    if (!isVisible) texts[0] = "";
    for (const child of framed ? [framed] : [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]) {
      if (child.nodeType === 1) texts.push(...textsOf(child), "");
      else if (child.nodeType === 3 && isVisible) texts[texts.length - 1] += child.nodeValue;
    }
    return texts;
  }
  return textsOf(document.documentElement).map((text) => text.replace(/\s+/g, " ").trim());
}

class RacingApp extends flow.App {
  quietMs = QUIET_MS;
  /** @type {Held[]} */
  #held = [];
  /** @type {string[]} */
  #asked = [];
  #isLate = false;
  #page;

  /** @param {any} page */
  constructor(page) {
    super(page);
    this.#page = page;
  }

  /** @param {{ isLate: boolean }} side */
  async start({ isLate }) {
    this.#isLate = isLate;
    await this.serve({ withLibrary: false });
    const running = process.env.APP;
    if (!running) return;
    await this.#page.route(
      (/** @type {URL} */ url) => url.origin === recording.origin,
      async (/** @type {any} */ route) => {
        const request = route.request();
        if (request.method() !== "GET" || !["document", "script", "stylesheet"].includes(request.resourceType())) return route.fallback();
        const url = new URL(running).origin + request.url().slice(recording.origin.length);
        return route.fulfill({ response: await route.fetch({ url }) });
      },
    );
  }

  /** @param {string} name Such as "GET /search?q=a". @param {{ nth: number }} which Of the calls with that name, from 1. */
  holdBack(name, { nth }) {
    const held = { name: withoutMadeUp(name), nth, asked: signal(), due: signal() };
    this.#held.push(held);
    return held;
  }

  /** Once the page is at rest, gives these answers one after the other. @param {Held[]} answers */
  async answer(...answers) {
    for (const { asked, due } of this.#isLate ? answers : []) {
      await within(asked, LONGEST_WAIT_FOR_A_CALL_MS);
      await this.quiet();
      due.give();
    }
    if (this.#isLate) await this.quiet();
  }

  /** As a user does who sees nothing happen. @param {string} [key] By default the mouse, where it is. */
  async pressAgain(key) {
    if (!this.#isLate) return;
    await this.quiet();
    if (key) return this.#page.keyboard.press(key);
    await this.#page.mouse.down();
    await this.#page.mouse.up();
  }

  /** Those of these texts that the page shows, as often and in the order that it does. @param {string[]} texts */
  async showing(texts) {
    /** @type {string[]} */
    const shown = await this.#page.evaluate(shownTexts, recording.masks.join(","));
    return shown.filter((text) => texts.includes(text));
  }

  /** @param {import("./har.cjs").Call} call */
  async beforeAnswering({ method, url }) {
    const name = withoutMadeUp(`${method} ${url.origin === recording.origin ? "" : url.origin}${url.pathname}${url.search}`);
    this.#asked.push(name);
    const nth = this.#asked.filter((each) => each === name).length;
    const held = this.#held.find((each) => each.name === name && each.nth === nth);
    held?.asked.give();
    if (held && this.#isLate) await within(held.due, LONGEST_HOLD_MS);
  }
}

const fixtures = {
  /** @param {{ page: any }} given @param {(app: RacingApp) => Promise<void>} use */
  app: ({ page }, use) => use(new RacingApp(page)),
};

module.exports = { ...flow, fixtures };
