// The text of a module's checks.

/** A check that was made from a table has `parts`: its function and its entry. @param {string} address @param {string[]} names */
export async function sourcesOf(address, names) {
  const checks = (await import(address)).default;
  const textOf = (/** @type {unknown} */ part) => (typeof part === "function" ? String(part) : JSON.stringify(part));
  return names.filter((name) => name in checks).map((name) => [name, (checks[name].parts ?? [checks[name]]).map(textOf)]);
}
