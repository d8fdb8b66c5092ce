import { start } from "../start.js";

export { GenClass } from "../index.js";
export default start({ mode: "heal" }, () => import("../devtools/index.js"));
