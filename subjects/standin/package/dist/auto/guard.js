import { start } from "../start.js";

export { GenClass } from "../index.js";
export default start({ mode: "guard" }, () => import("../devtools/index.js"));
