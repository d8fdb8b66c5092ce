// The plain app's page for scenario h, which each bundler must build with the subject's import above it.
import layer from "../plain/layers/fetch/index.js";
import { element } from "../plain/src/dom.js";
import { views } from "../plain/src/views.js";

const main = element("main", { "data-ready": "" }, element("h1", {}, "Bundled page"));
main.append(...views.browse(layer, () => main.append(element("p", { role: "alert" }, "Something went wrong."))));
document.getElementById("app")?.append(main);
