// Follows an ES module's import of a package to its types, and on through the package's own declaration files.
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import compiler from "typescript";

// The project's own TypeScript is a newer one, without this API.
const ts = /** @type {any} */ (compiler);

const SETTINGS = {
  bundler: { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler },
  nodenext: { module: ts.ModuleKind.NodeNext, moduleResolution: ts.ModuleResolutionKind.NodeNext },
};

/** The package's root, and each subpath that promises types. @param {string} name @param {any} manifest */
function specifiers(name, { exports }) {
  const subpaths = Object.keys(exports ?? {}).filter((key) => key.startsWith("."));
  if (subpaths.length === 0) return [name];
  const promisesTypes = (/** @type {string} */ key) => JSON.stringify(exports[key]).includes('"types"');
  return subpaths
    .filter((key) => exports[key] && (key === "." || (!key.includes("*") && promisesTypes(key))))
    .map((key) => name + key.slice(1));
}

/** @param {{ name: string, folder: string, manifest: any }} installed @param {keyof typeof SETTINGS} setting */
export function typeProblems({ name, folder, manifest }, setting) {
  const options = { ...SETTINGS[setting], resolveJsonModule: true };
  /** @type {string[]} */
  const problems = [];
  const seen = new Set();

  /** @param {string} specifier @param {string} from @param {string} problem */
  function follow(specifier, from, problem) {
    const mode = setting === "nodenext" ? ts.getImpliedNodeFormatForFile(from, undefined, ts.sys, options) : undefined;
    const file = ts.resolveModuleName(specifier, from, options, ts.sys, undefined, undefined, mode).resolvedModule?.resolvedFileName;
    if (!file || !/\.([cm]?ts|tsx|json)$/.test(file)) return void problems.push(problem);
    if (seen.has(file) || file.endsWith(".json")) return;
    seen.add(file);
    for (const { fileName, pos } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      // An import for its effect alone, such as a stylesheet's, brings no types.
      const isBare = /import\s*["']?$/.test(readFileSync(file, "utf8").slice(0, pos));
      if (fileName.startsWith(".") && !isBare) follow(fileName, file, `${relative(folder, file)} imports ${fileName}, which does not resolve`);
    }
  }

  for (const specifier of specifiers(name, manifest)) follow(specifier, resolve("page.mts"), `importing ${specifier} finds no types`);
  return problems;
}
