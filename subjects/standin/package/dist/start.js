/** @import { Config } from "./types.js" */
import { GenClass } from "./index.js";

/**
 * Starts the runtime from the page's config.
 * @param {Config} defaults
 * @param {() => Promise<{mountDevtools(runtime: any): void}>} loadDevtools
 * @param {() => Worker} [workerFactory] In place of the worker that a bundler emits.
 */
export function start(defaults, loadDevtools, workerFactory) {
  const config = { autoState: true, ...defaults, .../** @type {any} */ (globalThis).GENCLASS_CONFIG };
  if (workerFactory && config.model) config.model = { workerFactory, ...config.model };
  const runtime = GenClass.init(config);
  if (config.devtools && runtime.installed) {
    const mount = () => void loadDevtools().then(({ mountDevtools }) => mountDevtools(runtime));
    if (document.body) mount();
    else document.addEventListener("DOMContentLoaded", mount);
  }
  return runtime;
}
