// One visit of the page: load it, take the recorded steps, wait for quiet, and read the outcome.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { serveCdn } = require("./cdn.cjs");
const { recording } = require("./files.cjs");
const { tablesOf } = require("./outcome.cjs");

/** @typedef {InstanceType<typeof import("./api.cjs").Api>} Api */
/** @typedef {import("./site.cjs").Side} Side */
/** @typedef {{ name: string, status: string, value: any }} CheckResult */

const BLANK = "/__compat/blank";
const QUIET_MS = 900;
const PATIENCE_MS = 30_000;
const VISIT_TIMEOUT_MS = 120_000;

/** @param {any} page @param {string} question @param {unknown[]} values */
async function ask(page, question, ...values) {
  return JSON.parse(await page.evaluate(`__compatObserver.json(__compatObserver.${question}(...${JSON.stringify(values)}))`));
}

/** @param {string} name */
const script = (name) => readFileSync(join(__dirname, "page", `${name}.js`), "utf8");

/** @template T @param {string} what @param {() => Promise<T>} condition */
async function until(what, condition) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(20)) {
    const answer = await condition();
    if (answer) return answer;
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s for ${what}.`);
}

/** Also sends the input that the page's code asks for. @param {any} page @param {string} runner @param {unknown} given */
async function runInPage(page, runner, given) {
  const session = await page.context().newCDPSession(page);
  for (let call = `start("/__compat/${runner}.js", [${JSON.stringify(given)}])`; ; call = "next(true)") {
    const { commands, error, value } = JSON.parse(await page.evaluate(`(async () => (await import("/__compat/driver.js")).${call})()`));
    if (error) throw new Error(error);
    if (!commands) return value;
    for (const [method, params] of commands) if (/^(Input\.|HeapProfiler\.collectGarbage)/.test(method)) await session.send(method, params);
  }
}

/** @param {any} page @param {string} file @returns {Promise<CheckResult[]>} */
async function runChecks(page, file) {
  const chosen = `/__compat/chosen.js?from=${encodeURIComponent(file)}`;
  const count = await page.evaluate(`(async () => Object.keys((await import(${JSON.stringify(chosen)})).default).length)()`);
  return count ? runInPage(page, "checks", chosen) : [];
}

/** @param {any} page @param {Api} api @param {CheckResult[]} checks */
async function takeSteps(page, api, checks) {
  // Steps keep to their planned times, so that one that ran late does not delay the rest.
  let planned = performance.now();
  const pause = (/** @type {number} */ ms) => sleep(Math.max(0, (planned += ms) - performance.now()));
  const find = async (/** @type {string} */ question, /** @type {string} */ selector) => {
    const atOnce = await ask(page, question, selector);
    const found = atOnce || (await until(selector, () => ask(page, question, selector)));
    if (!atOnce) planned = performance.now();
    return found;
  };
  for (const step of recording.steps) {
    await pause(step.wait ?? step.after_ms);
    if (step.select !== undefined) await until("its option", () => ask(page, "choose", step.into, step.select));
    if (step.upload) await until("its field", () => ask(page, "attach", step.into, step.upload.split("/").pop(), "", recording.uploads[step.upload]));
    if (step.double_click) await page.mouse.dblclick(...(await find("locate", step.double_click)));
    if (step.right_click) await page.mouse.click(...(await find("locate", step.right_click)), { button: "right" });
    if (step.wheel) await page.mouse.move(...(step.over ? await find("locate", step.over) : [400, 300])).then(() => page.mouse.wheel(0, step.wheel));
    if (step.back) await page.goBack();
    if (step.goto || step.reload) await (step.reload ? page.reload() : page.goto(new URL(step.goto, page.url()).href));
    if (step.into && step.type !== undefined) {
      await page.mouse.click(...(await find("locate", step.into)));
      await pause(step.every_ms);
    }
    if (step.clear) await page.keyboard.press("ControlOrMeta+a");
    const point = step.click && (await find("locate", step.click));
    const inputs = step.type === undefined ? [step.press ?? point].filter(Boolean) : [...step.type];
    for (const [index, input] of Array.from({ length: step.times }, () => inputs).flat().entries()) {
      if (index) await pause(step.every_ms);
      if (point) await page.mouse.click(...point);
      else await ([...input].length === 1 ? page.keyboard.type(input) : page.keyboard.press(input));
    }
    if (step.hover) await page.mouse.move(...(await find("locate", step.hover)));
    if (step.drag) {
      const [[x, y], [toX, toY]] = [await find("locate", step.drag), await find("locate", step.to)];
      await page.mouse.move(x, y);
      await page.mouse.down();
      for (const part of [0.1, 0.5, 0.9, 1]) await pause(step.every_ms).then(() => page.mouse.move(x + (toX - x) * part, y + (toY - y) * part));
      await pause(step.every_ms).then(() => page.mouse.up());
    }
    if (step.wait_for) await find("shows", step.wait_for);
    if (step.offline !== undefined) await page.context().setOffline(step.offline);
    if (step.offline) api.dropConnections();
    if (step.check) checks.push({ name: step.check, status: "done", value: await ask(page, "place", step.read ?? null) });
    for (const program of step.exercise ? recording.programs : []) {
      checks.push({ name: program.key, status: "done", value: (await runInPage(page, "programs", [program]))[0]?.seen });
    }
    if (step.run_checks) {
      checks.push(...(await runChecks(page, step.run_checks)));
      planned = performance.now();
    }
  }
}

/** @param {any} page @param {string} origin @param {Api} api @param {CheckResult[]} checks */
async function use(page, origin, api, checks) {
  await page.goto(origin + recording.url);
  await until(recording.ready, () => ask(page, "exists", recording.ready).catch(() => false));
  await until("the library to start", async () => (await page.evaluate("__compat.state()")) !== "starting");
  await sleep(recording.warmUpMs);
  await until("the first answers", async () => api.open === 0);
  await ask(page, "forgetLoading");
  api.hasBegun = true;
  const begun = performance.now();
  await takeSteps(page, api, checks);
  await sleep(Math.max(0, begun + recording.lastsMs - performance.now()));
  api.lastActivity = performance.now();
  await until("the page and its requests to stop changing", async () => {
    if (api.open || performance.now() - api.lastActivity < QUIET_MS) return false;
    return (await page.evaluate("__compatObserver.quiet()")) >= QUIET_MS && !(await page.evaluate("__compat.isBusy()"));
  });
  const read = { ...(await ask(page, "readEnding", performance.now() - begun)), ...(await ask(page, "look", "last", 0)) };
  const isLoaded = read.script_loaded || (await page.evaluate("__compat.account().activity.loaded"));
  await page.goto(origin + BLANK);
  const storage = JSON.parse(await page.evaluate(script("storage")));
  const cookies = (await page.context().cookies()).map((/** @type {any} */ { name, path, value, expires }) => [
    name + path.replace(/\/$/, ""),
    value + (expires < 0 ? "; until the browser closes" : ""),
  ]);
  return { ...read, isLoaded, storage: { ...storage, cookie: Object.fromEntries(cookies) } };
}

/** @param {any} browser @param {Awaited<ReturnType<typeof import("./site.cjs").startSite>>} site @param {Side} side */
async function visit(browser, site, side) {
  const api = await site.begin(side);
  const context = await browser.newContext({ viewport: { width: 800, height: 600 } });
  /** @type {{ message: string }[]} */
  const errors = [];
  /** @type {Record<string, string[]>} */
  const events = { dialogs: [], popups: [], downloads: [], "leave-prompt": [] };
  /** @type {CheckResult[]} */
  const checks = [];
  const deadline = setTimeout(() => context.close({ reason: "The page hung." }), VISIT_TIMEOUT_MS);
  try {
    await serveCdn(context, side.other);
    const page = await context.newPage();
    const noteError = (/** @type {string} */ text) => errors.push({ message: text.replace(/\n\s+at \S.*/g, "") });
    page.on("pageerror", (/** @type {Error} */ error) => noteError(error.message));
    // The browser's own lines, such as those for failed requests, have no arguments.
    page.on("console", (/** @type {any} */ line) => /^(error|assert)$/.test(line.type()) && line.args().length && noteError(line.text()));
    page.on("popup", (/** @type {any} */ popup) => events.popups.push(popup.url()));
    page.on("download", (/** @type {any} */ download) => events.downloads.push(download.suggestedFilename()));
    page.on("dialog", (/** @type {any} */ dialog) => {
      events[dialog.type() === "beforeunload" ? "leave-prompt" : "dialogs"].push(`${dialog.type()} ${dialog.message()}`.trim());
      return dialog.accept();
    });
    await context.addCookies(recording.cookies.map((/** @type {object} */ cookie) => ({ ...cookie, url: site.origin })));
    await page.goto(site.origin + BLANK);
    for (const name of ["plant", "plant-more"]) await page.evaluate(script(name));
    await page.addInitScript(`if (location.pathname !== "${BLANK}") {\n${script(`init-${side.name}`)}\n}`);
    const read = await use(page, site.origin, api, checks).catch((error) => ({ problem: String(error.message) }));
    const told = Object.fromEntries(Object.entries(events).map(([kind, each]) => [kind, each.join("; ")]));
    const tables = tablesOf(read, {
      visit: [{ is_complete: !read.problem }],
      page: [{ ...read.page, ...told }],
      storage: [read.storage],
      errors: [...errors, ...(read.violations ?? []), ...[...api.missingWorkers].map((path) => ({ message: `the build has no ${path}` }))],
      calls: api.calls,
      checks,
    });
    return { problem: read.problem, isLoaded: read.isLoaded, tables };
  } finally {
    clearTimeout(deadline);
    await context.close();
  }
}

module.exports = { visit };
