// Installs other versions of the library in a temporary folder, and bundles its entry into one script.
const { execFileSync } = require("node:child_process");
const { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");
const { recording } = require("./files.cjs");

/** @typedef {{ script: Buffer, packages: string }} OtherSubject */

/** @param {string} folder */
const dependencies = (folder) => Object.keys(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).dependencies);

/** @param {string} specs @param {string} folder @returns {OtherSubject} */
function install(specs, folder) {
  const { entry, esbuild, flags } = recording.bundle;
  cpSync(join(__dirname, "subject"), folder, { recursive: true });
  const recorded = dependencies(folder);
  const wanted = specs.split(/\s+/).map((spec) => (/^\.|\.tgz$/.test(spec) && existsSync(spec) ? resolve(spec) : spec));
  const npm = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--install-links"];
  execFileSync("npm", [...npm, "--", ...wanted], { cwd: folder, stdio: "pipe" });
  if (dependencies(folder).length > recorded.length) {
    throw new Error(`SUBJECT=${specs} is not a version of the library. Write NAME@VERSION for: ${recorded.join(", ")}.`);
  }
  execFileSync("npm", [...npm, "--no-save", `esbuild@${esbuild}`], { cwd: folder, stdio: "pipe" });
  writeFileSync(join(folder, "loaded.js"), 'globalThis.__compat.mark("after");');
  writeFileSync(join(folder, "entry.js"), `import ${JSON.stringify(`./${entry}`)};\nimport "./loaded.js";`);
  const classic = ["--format=iife", "--minify", "--loader:.css=empty", "--outfile=script.js"];
  execFileSync(join(folder, "node_modules/.bin/esbuild"), ["entry.js", ...flags, ...classic], { cwd: folder });
  return { script: readFileSync(join(folder, "script.js")), packages: join(folder, "node_modules") };
}

/** @template T @param {string | undefined} specs @param {(other?: OtherSubject) => Promise<T>} task */
async function withOtherSubject(specs, task) {
  if (!specs?.trim()) return task();
  const folder = mkdtempSync(join(tmpdir(), "subject-"));
  try {
    return await task(install(specs.trim(), folder));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

module.exports = { withOtherSubject };
