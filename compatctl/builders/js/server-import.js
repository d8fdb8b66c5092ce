// Imports packages as a server would, and writes what that did to the globals.
// Usage: node server-import.js RESULT_FILE SPECIFIER...
import { writeFileSync } from "node:fs";

const LOADER_ERRORS = new Set([
  "ERR_IMPORT_ATTRIBUTE_MISSING",
  "ERR_MODULE_NOT_FOUND",
  "ERR_PACKAGE_PATH_NOT_EXPORTED",
  "ERR_UNKNOWN_FILE_EXTENSION",
  "ERR_UNSUPPORTED_DIR_IMPORT",
  "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING",
  "MODULE_NOT_FOUND",
]);
const [resultFile, ...specifiers] = process.argv.slice(2);
let importing = "";
const exit = process.exit.bind(process);

/** @param {string} name */
function identityOf(name) {
  try {
    const value = Reflect.get(globalThis, name);
    if (Object.is(value, Reflect.get(globalThis, name))) return value;
  } catch {
    // A getter that throws is known by the getter itself, like one that never gives the same value twice.
  }
  return Object.getOwnPropertyDescriptor(globalThis, name)?.get;
}

function readGlobals() {
  return new Map(Object.getOwnPropertyNames(globalThis).map((name) => [name, identityOf(name)]));
}

/** @param {unknown} error */
function finish(error, failed = true) {
  const after = readGlobals();
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const mixesFormats = /is not defined in ES module scope/.test(String(error));
  const result = {
    error: failed ? String(error) || "An empty value was thrown" : null,
    specifier: importing,
    line: /node_modules\/((?:(?!node_modules)[^\s)])+?:\d+):\d+/.exec(Object(error).stack)?.[1] ?? "",
    needsBundler: LOADER_ERRORS.has(code) || error instanceof SyntaxError || mixesFormats,
    replaced: [...before.keys()].filter((name) => !Object.is(before.get(name), after.get(name))).toSorted(),
    added: [...after.keys()].filter((name) => !before.has(name)).toSorted(),
  };
  writeFileSync(resultFile, JSON.stringify(result));
  exit(0);
}

// Many of Node's globals load on first use, so the first reading changes them.
readGlobals();
const before = readGlobals();

process.on("uncaughtException", (error) => finish(error));
try {
  // oxlint-disable-next-line no-await-in-loop -- the order of imports is part of what is tested
  for (importing of specifiers) await import(importing);
  // Work that the import put off until the next turn counts too.
  await new Promise((resolve) => setTimeout(resolve, 0));
  finish(null, false);
} catch (error) {
  finish(error);
}
