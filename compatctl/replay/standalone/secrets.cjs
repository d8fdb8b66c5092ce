// Puts back what the test and its HAR file have only as masks.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const FILE = join(__dirname, "secrets.json");
const MASK = /masked-[a-z]+-[0-9a-f]{12}/g;

/** @type {Record<string, string> | undefined} */
const secrets = existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")).secrets : undefined;

/** One secret may be part of another. @param {string} text @returns {string} */
function secret(text) {
  return text.replace(MASK, (mask) => {
    if (!secrets) throw new Error(`${FILE} is missing. Git ignores it, so copy it from where this test was written.`);
    return Object.hasOwn(secrets, mask) ? secret(secrets[mask]) : mask;
  });
}

/** What --login gave, if that was a storage state. */
const storageState = secrets?.["storage-state"] ? JSON.parse(secrets["storage-state"]) : undefined;

module.exports = { secret, storageState };
