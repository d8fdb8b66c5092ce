import type { Runtime } from "./index.js";

export { GenClass } from "./index.js";
declare const runtime: Runtime;
export default runtime;
