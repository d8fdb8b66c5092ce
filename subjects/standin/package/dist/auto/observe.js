import { start } from "../start.js";

export { GenClass } from "../index.js";
export default start({ mode: "observe" }, () => import("../devtools/index.js"));
