/** @import { Config } from "./types.js" */
import { createRuntime } from "./runtime.js";

/** @type {ReturnType<typeof createRuntime> | undefined} */
let runtime;

export const GenClass = {
  version: "1.0.0",
  get runtime() {
    return runtime;
  },
  /** Later calls return the same runtime and drop their options. @param {Config} [options] */
  init(options = {}) {
    runtime ??= createRuntime(options);
    return runtime;
  },
};

export { createModelHost } from "./model.js";
export { createRuntime };
