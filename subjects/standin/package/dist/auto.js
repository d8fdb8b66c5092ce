import { start } from "./start.js";

export { GenClass } from "./index.js";
export default start({}, () => import("./devtools/index.js"));
