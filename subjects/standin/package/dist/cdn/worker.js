// The script tag's worker. Such a page's CSP allows scripts from the CDN, so onnxruntime-web is simply imported.
import { serveModel } from "../backend.js";

/** @param {MessageEvent} load */
async function start({ data }) {
  try {
    serveModel(await import(`${data.options.ortUrl}ort.wasm.bundle.min.mjs`), self, (url) => fetch(url));
    dispatchEvent(new MessageEvent("message", { data }));
  } catch (error) {
    postMessage({ type: "status", status: { state: "error", error: String(error) } });
  }
}

addEventListener("message", start, { once: true });
postMessage({ type: "hello" });
