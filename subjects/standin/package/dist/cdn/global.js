// The source of genclass.global.min.js. After any change under dist/, run `npm run bundle` in the package's folder.
import { GenClass } from "../index.js";
import { start } from "../start.js";

const CDN = "https://cdn.jsdelivr.net/npm/@genclass/runtime";
const { src } = /** @type {HTMLScriptElement} */ (document.currentScript);
const base = src.startsWith(CDN) ? `${CDN}@${GenClass.version}/dist/` : new URL(".", src || location.href).href;
const devtools = new URL("devtools/index.js", base).href;

/** A worker must be of the page's origin, but may import from another. */
function startWorker() {
  const source = new Blob([`import ${JSON.stringify(`${base}cdn/worker.js`)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(source), { type: "module", name: "genclass-model" });
}

Object.assign(globalThis, { GenClass: Object.assign(GenClass, { base }) });
start({}, () => import(devtools), startWorker);
