/** @import { Config } from "./types.js" */
import { GenClass } from "./index.js";

/**
 * Starts the runtime from the page's config.
 * @param {Config} defaults
 * @param {() => Promise<{mountDevtools(runtime: any): void}>} loadDevtools
 */
export function start(defaults, loadDevtools) {
  const config = { autoState: true, ...defaults, .../** @type {any} */ (globalThis).GENCLASS_CONFIG };
  const runtime = GenClass.init(config);
  if (config.devtools && runtime.installed) {
    const mount = () => void loadDevtools().then(({ mountDevtools }) => mountDevtools(runtime));
    if (document.body) mount();
    else document.addEventListener("DOMContentLoaded", mount);
  }
  return runtime;
}
