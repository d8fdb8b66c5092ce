// node check.js RESULT PACKAGE..., in the folder where the packages are installed.
import { Package, checkPackage } from "@arethetypeswrong/core";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { typeProblems } from "./types.js";

const MOST_PROBLEMS = 20;

/** @typedef {{ name: string, folder: string, manifest: any, files: string[], hasTypes: boolean }} Installed */

/** @param {string} name @returns {Installed} */
function installed(name) {
  const folder = resolve("node_modules", name);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith("node_modules/"));
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const hasTypes = Boolean(manifest.types ?? manifest.typings) || files.some((file) => /\.d\.[cm]?ts$/.test(file));
  return { name, folder, manifest, files, hasTypes };
}

/** @param {Installed} installed @returns {Promise<string[]>} */
async function publintProblems({ folder, manifest }) {
  const { messages } = await publint({ pkgDir: folder, pack: false, level: "warning" });
  return messages.map((/** @type {unknown} */ message) => formatMessage(message, manifest, { color: false }));
}

/** @param {Installed} installed @returns {Promise<string[]>} */
async function attwProblems({ name, folder, manifest, files }) {
  const content = files.map((file) => [`/node_modules/${name}/${file}`, readFileSync(join(folder, file))]);
  const result = await checkPackage(new Package(Object.fromEntries(content), name, manifest.version));
  /** @type {Record<string, string | undefined>[]} */
  const problems = result.problems ?? [];
  return problems
    .filter((problem) => (problem.resolutionKind ?? problem.resolutionOption) !== "node10")
    .map(({ kind, entrypoint, fileName, typesFileName, resolutionKind }) => {
      const where = entrypoint ?? relative(`/node_modules/${name}`, fileName ?? typesFileName ?? "");
      return `${kind} at ${where}${resolutionKind ? ` under ${resolutionKind}` : ""}`;
    });
}

const [result, ...names] = process.argv.slice(2);
const every = names.map(installed);
const typed = every.filter((each) => each.hasTypes);
/** @type {[string, Installed[], (installed: Installed) => string[] | Promise<string[]>][]} */
const tools = [
  ["types-bundler", typed, (each) => typeProblems(each, "bundler")],
  ["types-nodenext", typed, (each) => typeProblems(each, "nodenext")],
  ["publint", every, publintProblems],
  ["attw", typed, attwProblems],
];
const checks = [];
for (const [name, packages, problemsOf] of tools) {
  const problems = new Set();
  for (const each of packages) for (const problem of await problemsOf(each)) problems.add(`${each.name}: ${problem}`);
  checks.push({ name, measured: packages.length > 0, problems: [...problems].sort().slice(0, MOST_PROBLEMS) });
}
writeFileSync(result, JSON.stringify(checks));
