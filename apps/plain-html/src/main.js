/** @import { Layer } from "./layer.js" */
import { element } from "./dom.js";
import { views } from "./views.js";

const [, layerName, viewName] = location.pathname.split("/");
const main = element("main");
const error = element("p", { "data-testid": "error", role: "alert" }, "Something went wrong.");

if (Object.hasOwn(views, viewName)) {
  /** @type {Layer} */
  const layer = (await import(`../layers/${layerName}/index.js`)).default;
  // The message goes last, so that no control moves when it appears.
  main.append(element("h1", {}, viewName), ...views[viewName](layer, () => main.append(error)));
  main.setAttribute("data-ready", "");
} else {
  main.append(element("h1", {}, "No such view"));
}
document.getElementById("app")?.append(main);
