// The last global setup of a run with no tests. It puts off the suite's teardown until the harness lets go.
const { existsSync, watch, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { settings } = /** @type {any} */ (require("./hooks.cjs"));

module.exports = async () => {
  const { scratch, holds, environment } = settings;
  const changed = Object.entries(process.env).filter(([name, value]) => environment[name] !== value && !/^(PW|PLAYWRIGHT)_/.test(name));
  writeFileSync(join(scratch, "environment.json"), JSON.stringify(Object.fromEntries(changed)));
  const watcher = watch(scratch);
  console.log(holds);
  while (!existsSync(join(scratch, "release"))) await new Promise((resolve) => watcher.once("change", resolve));
  watcher.close();
};
