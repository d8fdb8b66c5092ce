import type { Store } from "./index.js";

/** Installs the globals, and returns a function that lists what has been found. */
export declare function discoverState(): () => Store[];
