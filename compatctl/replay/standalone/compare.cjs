// Visits the app on both sides, and gives the two values of each recorded difference.
const { resolve, join } = require("node:path");
const { withOtherSubject } = require("./subject.cjs");
const { startSite } = require("./site.cjs");
const { visit } = require("./visit.cjs");
const { recording } = require("./files.cjs");

/** @typedef {Awaited<ReturnType<typeof visit>>} Outcome */
/** @typedef {{ name: string, facet: string, locator: string, key?: string }} Assertion */

const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};
const ignoredAttribute = new RegExp(`^(?:${recording.ignoredAttributes})$`);

/** Without what no user sees. @param {any} node @returns {any} */
function cleaned(node) {
  /** @type {any[]} */
  const children = [];
  for (const child of node.children ?? []) {
    if (typeof child !== "string") children.push(...(/^(script|link)$/.test(child.tag) ? [] : [cleaned(child)]));
    else if (typeof children.at(-1) === "string") children.push(children.pop() + child);
    else if (child) children.push(child);
  }
  const attributes = Object.entries(node.attributes).filter(([name]) => !ignoredAttribute.test(name));
  return { ...node, attributes: Object.fromEntries(attributes), children };
}

/** @param {any} node @param {string} id @returns {any[]} */
function withId(node, id) {
  if (typeof node === "string") return [];
  if ([node.attributes["data-testid"], node.attributes.id].includes(id)) return [node];
  return node.children.flatMap((/** @type {any} */ child) => withId(child, id));
}

/** @param {Outcome} outcome @param {string} locator */
function shown({ dom, screen }, locator) {
  const root = dom && cleaned(dom);
  return { elements: root && locator !== "root" ? withId(root, locator) : root, reading: screen[locator] };
}

/** @param {unknown} first @param {unknown} second */
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** The second list without what the first also has. @param {string[]} usual @param {string[]} items */
function surplus(usual, items) {
  const left = [...usual];
  return items.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

/** @param {Assertion} assertion @param {Outcome[]} both @returns {unknown[]} */
function requests({ locator, key }, both) {
  const texts = (/** @type {Outcome["calls"]} */ calls) => calls.map((call) => call.text);
  if (key === "order") return both.map(({ calls }) => texts(calls.filter((call) => !call.poll && !call.duringLoad)));
  const routed = both.map(({ calls }) => calls.filter((call) => call.route === locator));
  if (key) return routed.map((calls) => [...new Set(calls.map((call) => call.headers[key]))]);
  if (!recording.transparent) return [[], surplus(texts(routed[0]), texts(routed[1]))];
  // How often a timer fires is not exact on the real clock.
  return routed.map((calls) => (calls[0]?.poll ? [...new Set(texts(calls))] : texts(calls)).toSorted());
}

/** @param {Assertion} assertion @param {Outcome} control @param {Outcome} subject @returns {unknown[]} */
function values(assertion, control, subject) {
  const { facet, locator, key } = assertion;
  const both = [control, subject];
  if (facet === "request") return requests(assertion, both);
  if (facet === "check") {
    const results = both.map(({ checks }) => checks.find((check) => check.name === locator));
    if (results[0]?.status !== "done") throw new Error(`The check ${locator} does not work without the library.`);
    // A check that throws or hangs has none of its keys, which must not pass for having the right ones.
    const isBroken = results[1]?.status !== "done" || (results[1].value?.threw && !results[0].value?.threw);
    return key && !isBroken ? results.map((result) => result?.value?.[key]) : results;
  }
  if (facet === "error") {
    const lost = recording.transparent ? control.errors.filter((error) => !subject.errors.includes(error)) : [];
    return [lost, subject.errors.filter((error) => !control.errors.includes(error))];
  }
  const isAccepted = recording.acceptedScreens.some((/** @type {Record<string, string[]>} */ screen) =>
    Object.entries(screen).every(([name, texts]) => isSame(subject.screen[name], texts)),
  );
  if (isAccepted) return [subject.screen, subject.screen];
  // A recording has no state, so the server's ending is judged by the writes that reached it.
  if (facet === "server") return both.map(({ calls }) => calls.filter((call) => call.writes).map((call) => call.text));
  return both.map((outcome) => shown(outcome, locator));
}

/** @param {any} browser */
async function compare(browser) {
  return withOtherSubject(process.env.SUBJECT, async (other) => {
    const built = process.env.SUBJECT_APP ? resolve(process.env.SUBJECT_APP) : join(__dirname, "app-subject");
    const without = join(__dirname, "app-control");
    const site = await startSite();
    try {
      const control = await visit(browser, site, { name: "control", app: without });
      if (control.problem) throw new Error(`The app fails without the library: ${control.problem}`);
      const subject = await visit(browser, site, { name: "subject", app: other ? without : built, other });
      if (subject.problem) return [{ name: "the visit", control: "completed", subject: subject.problem }];
      return [
        { name: "the library loaded", control: true, subject: subject.isLoaded || Boolean(process.env.SUBJECT_APP) },
        ...recording.assertions.map((/** @type {Assertion} */ assertion) => {
          const [expected, found] = values(assertion, control, subject);
          return { name: assertion.name, control: expected, subject: found };
        }),
      ];
    } finally {
      site.stop();
    }
  });
}

module.exports = { compare, launchOptions };
