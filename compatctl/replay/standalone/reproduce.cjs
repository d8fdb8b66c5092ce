// Visits the app with the library, and gives each recorded value beside the one that is there now.
const { resolve, join } = require("node:path");
const { isDeepStrictEqual } = require("node:util");
const { recording } = require("./files.cjs");
const { valuesAt } = require("./outcome.cjs");
const { startSite } = require("./site.cjs");
const { withOtherSubject } = require("./subject.cjs");
const { visit } = require("./visit.cjs");

/** @typedef {Awaited<ReturnType<typeof visit>>} Outcome */
/** @typedef {{ name: string, place: import("./outcome.cjs").Place, expected: unknown, faulty: unknown, also?: unknown[] }} Assertion */

const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};

/** Another browser or font may give another value without the library too. @param {Assertion} assertion @param {Outcome} control @param {Outcome} subject */
function beside({ name, place, expected, faulty, also = [] }, control, subject) {
  const [usual, found] = [control, subject].map(({ tables }) => valuesAt(tables, place));
  if (!isDeepStrictEqual(expected, faulty) && isDeepStrictEqual(usual, faulty))
    throw new Error(`${name} cannot be tested here: the app gives ${JSON.stringify(usual)} without the library too.`);
  const label = [name, ...Object.values(place.where).filter((value) => typeof value === "string"), place.path.join(".")].join(" ");
  return { name: label, expected: [usual, ...also].find((value) => isDeepStrictEqual(value, found)) ?? expected, found };
}

/** @param {any} browser */
async function values(browser) {
  return withOtherSubject(process.env.SUBJECT, async (other) => {
    const built = process.env.SUBJECT_APP ? resolve(process.env.SUBJECT_APP) : join(__dirname, "app-subject");
    const without = join(__dirname, "app-control");
    const site = await startSite();
    try {
      const control = await visit(browser, site, { name: "control", app: without });
      if (control.problem) throw new Error(`The app fails without the library: ${control.problem}`);
      const subject = await visit(browser, site, { name: "subject", app: other ? without : built, other });
      if (subject.problem) return [{ name: "the visit", expected: "completed", found: subject.problem }];
      return [
        { name: "the library loaded", expected: true, found: subject.isLoaded || Boolean(process.env.SUBJECT_APP) },
        ...recording.assertions.map((/** @type {Assertion} */ assertion) => beside(assertion, control, subject)),
      ];
    } finally {
      site.stop();
    }
  });
}

module.exports = { values, launchOptions };
