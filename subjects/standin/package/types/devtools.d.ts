import type { Runtime } from "./index.js";

export declare function mountDevtools(runtime: Runtime): void;
