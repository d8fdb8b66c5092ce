// Loaded by the configuration that wraps a suite's own. It sends the suite's pages and its own calls through the harness,
// and lets the harness read each page before Playwright closes it.
const crypto = require("node:crypto");
const { syncBuiltinESMExports } = require("node:module");
const { Socket, connect } = require("node:net");
const { resolve } = require("node:path");
const { createInterface } = require("node:readline");
const { setTimeout: pause } = require("node:timers/promises");

const [LONGEST_WAIT_MS, NEXT_CALL_MS] = [5000, 200];

/** @type {Record<string, any>} */
const settings = {};
Object.assign(exports, { settings });

/** Test data from faker and its like must be the same in every trial. Playwright's own ids stay random. */
function seedTestData() {
  let drawn = 0;
  const bytes = (/** @type {number} */ size) => crypto.createHash("shake256", { outputLength: size }).update(`${settings.seed} ${drawn++}`).digest();
  /** @param {any} holder @param {string} name @param {(native: any) => unknown} seeded */
  function seedFor(holder, name, seeded) {
    const native = holder[name];
    holder[name] = function (/** @type {unknown[]} */ ...given) {
      const [value, caller] = [native.apply(this, given), String(new Error().stack).split("\n")[2] ?? ""];
      return value === undefined || /node:|node_modules.(@playwright|playwright)/.test(caller) ? value : seeded(value);
    };
  }
  const refilled = (/** @type {Uint8Array} */ view) => (new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(bytes(view.byteLength)), view);
  seedFor(Math, "random", () => bytes(6).readUIntBE(0, 6) / 2 ** 48);
  for (const name of ["randomBytes", "randomFillSync"]) seedFor(crypto, name, refilled);
  seedFor(globalThis.crypto, "getRandomValues", refilled);
  for (const holder of [crypto, globalThis.crypto]) seedFor(holder, "randomUUID", () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => bytes(1).toString("hex")[0]));
  syncBuiltinESMExports();
}

/** @param {any} context @param {unknown[][]} events */
function watch(context, events) {
  context.on("weberror", (/** @type {any} */ raised) => events.push(["uncaught", raised.error().name ?? "", raised.error().message ?? ""]));
  context.on("console", (/** @type {any} */ line) => line.type() === "error" && line.args().length && events.push(["console", "", line.text()]));
  context.on("requestfailed", (/** @type {any} */ request) => events.push(["failed", request.resourceType(), request.url()]));
  context.on("response", (/** @type {any} */ answer) => {
    const request = answer.request();
    if (answer.fromServiceWorker()) events.push(["worker", request.resourceType(), request.method(), request.url(), request.postData() ?? ""]);
  });
}

/** A test may end while its last call is open. One that stays open, such as a stream, is waited for only so long. @param {any} context */
function openCalls(context) {
  const open = new Set();
  let onAnswered = () => {};
  context.on("request", (/** @type {any} */ request) => ["fetch", "xhr"].includes(request.resourceType()) && open.add(request));
  for (const end of ["response", "requestfailed"]) {
    context.on(end, (/** @type {any} */ each) => (open.delete(each.request?.() ?? each), open.size || onAnswered()));
  }
  return async () => {
    for (const deadline = Date.now() + LONGEST_WAIT_MS; open.size > 0 && Date.now() < deadline; await pause(NEXT_CALL_MS)) {
      await Promise.race([new Promise((done) => (onAnswered = () => done(0))), pause(deadline - Date.now(), 0, { ref: false })]);
    }
  };
}

/** Answers the harness until it hangs up. @param {any} page @param {unknown[][]} events */
async function beRead(page, events) {
  if (!settings.reads || page.isClosed() || !page.url().startsWith(settings.origin)) return;
  const [socket, context] = [connect(settings.socket), page.context()];
  const send = (/** @type {object} */ message) => socket.write(`${JSON.stringify({ ...message, events: events.splice(0) })}\n`);
  /** @type {Record<string, (given: any) => Promise<unknown>>} */
  const calls = {
    evaluate: (expression) => page.evaluate(expression),
    leave: async (address) => void (await page.goto(address)),
    cookies: () => context.cookies(),
    screenshot: async () => (await page.screenshot()).toString("base64"),
  };
  try {
    require(settings.library).test.setTimeout(0);
  } catch {
    // A page that several tests share is closed outside any of them.
  }
  send({ browser: context.browser().version() });
  for await (const line of createInterface({ input: socket })) {
    const [name, given] = JSON.parse(line);
    await calls[name](given).then((value) => send({ value }), (error) => send({ error: error.message }));
  }
}

/** @param {any} holder @param {() => Promise<unknown>} first */
function beforeClosing(holder, first) {
  const close = holder.close.bind(holder);
  holder.close = (/** @type {unknown} */ how) => first().then(() => close(how));
}

/** @param {any} context @param {boolean} hasOwnAgent @returns {Promise<() => Promise<void>>} What reads its pages. */
async function follow(context, hasOwnAgent) {
  /** @type {unknown[][]} */
  const events = [];
  watch(context, events);
  const answered = openCalls(context);
  await context.addInitScript(settings.script);
  // Closing a page from `browser.newPage()` closes its context too, by when we have left the page.
  const done = new WeakSet();
  /** @param {any[]} pages */
  async function read(pages) {
    await answered();
    for (const page of pages.filter((each) => !done.has(each))) {
      done.add(page);
      await beRead(page, events);
    }
  }
  context.on("page", (/** @type {any} */ page) => beforeClosing(page, () => read([page])));
  const newPage = context.newPage.bind(context);
  context.newPage = async () => {
    const page = await newPage();
    if (!hasOwnAgent) await (await context.newCDPSession(page)).send("Emulation.setUserAgentOverride", settings.launch.person);
    return page;
  };
  beforeClosing(context, () => read(context.pages()));
  return () => read(context.pages());
}

/** Whatever a test asks the app from Node, with whichever client, goes to the harness too. */
function redirectSockets() {
  const native = Socket.prototype.connect;
  const isLocal = (/** @type {string} */ host) => /^(localhost|.*\.localhost|127\..*|\[?::1\]?)$/.test(host);
  const origins = settings.origins.map((/** @type {string} */ each) => new URL(each));
  Socket.prototype.connect = function (/** @type {any[]} */ ...given) {
    const options = Array.isArray(given[0]) ? given[0][0] : given[0];
    const host = options?.host ?? "localhost";
    const isTheApps = (/** @type {URL} */ { hostname, port, protocol }) => Number(port || (protocol === "https:" ? 443 : 80)) === Number(options?.port) && (hostname === host || (isLocal(hostname) && isLocal(host)));
    const origin = origins.find(isTheApps);
    // The harness's certificate is its own.
    if (origin) Object.assign(options, { host: "127.0.0.1", port: settings.ports[origin.protocol], family: 4, rejectUnauthorized: false });
    return Reflect.apply(native, this, given);
  };
}

/** @param {Record<string, any>} given */
exports.install = (given) => {
  Object.assign(settings, given, { environment: settings.environment ?? { ...process.env } });
  if (!given.socket || process.env.TEST_WORKER_INDEX === undefined) return;
  seedTestData();
  redirectSockets();
  const { chromium, request } = require(given.library);
  const newClient = request.newContext.bind(request);
  request.newContext = (/** @type {any} */ wanted) => newClient({ ...wanted, proxy: { server: given.launch.proxy.server }, ignoreHTTPSErrors: true });
  const launch = chromium.launch.bind(chromium);
  chromium.launch = async (/** @type {any} */ options) => {
    const args = [...(options?.args ?? settings.ownArgs), ...given.launch.args];
    const browser = await launch({ ...options, ...given.launch, channel: undefined, args });
    const newContext = browser.newContext.bind(browser);
    /** @type {(() => Promise<void>)[]} */
    const readers = [];
    browser.newContext = async (/** @type {any} */ wanted) => {
      const context = await newContext({ ...wanted, proxy: given.launch.proxy, ignoreHTTPSErrors: true });
      readers.push(await follow(context, Boolean(wanted?.userAgent)));
      return context;
    };
    beforeClosing(browser, async () => {
      for (const read of readers) await read();
    });
    return browser;
  };
};

/** The suite's configuration, on the checked app, in Chromium alone. @param {Record<string, any>} own */
exports.wrap = (own) => {
  const placed = (/** @type {Record<string, any>} */ level) => {
    const paths = ["testDir", "snapshotDir", "tsconfig", "globalSetup", "globalTeardown"].filter((key) => level[key]);
    const absolute = paths.map((key) => [key, Array.isArray(level[key]) ? level[key].map((each) => resolve(settings.root, each)) : resolve(settings.root, level[key])]);
    const baseURL = settings.origin + new URL(level.use?.baseURL ?? own.use?.baseURL ?? settings.origin).pathname.replace(/^\/$/, "");
    const use = { ...level.use, baseURL, trace: "off", video: "off", screenshot: "off" };
    return { ...level, ...Object.fromEntries(absolute), use, retries: 0, repeatEach: 1, outputDir: resolve(settings.scratch, "output") };
  };
  const browserOf = (/** @type {any} */ { use }) => use?.browserName ?? use?.defaultBrowserType ?? own.use?.browserName ?? "chromium";
  const inChromium = own.projects?.filter((/** @type {any} */ each) => browserOf(each) === "chromium").map(placed);
  // The harness runs each project that another needs by itself, so that the server sees it once.
  const projects = settings.lists ? inChromium : inChromium?.map((/** @type {any} */ each) => ({ ...each, dependencies: [], teardown: undefined }));
  const project = projects?.find((/** @type {any} */ each) => each.name === settings.project);
  settings.ownArgs = (project?.use.launchOptions ?? own.use?.launchOptions)?.args ?? [];
  const whole = { ...placed({ testDir: ".", ...own }), projects, webServer: undefined, workers: 1, reporter: "line", shard: undefined };
  if (settings.holds) return { ...whole, globalTimeout: 0, globalSetup: [whole.globalSetup ?? [], require.resolve("./hold.cjs")].flat() };
  return settings.isSetUp ? { ...whole, globalSetup: undefined, globalTeardown: undefined } : whole;
};
