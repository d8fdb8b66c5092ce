// The page's side of the model. onnxruntime-web is fetched as text and run from a blob worker or an inline script:
// bundlers then see nothing to inline, and the documented CSP, which has the CDN in connect-src only, allows both.
/** @import { Bus, Config, Decider, ModelOptions, Status } from "./types.js" */
import { download, inform, later } from "./native.js";
import { serveModel } from "./worker.js";

const ORT_URL = "https://cdn.jsdelivr.net/npm/onnxruntime-web@1.30.0/dist/";
const ORT_LOADED = "genclass-ort";

/** onnxruntime-web's source with its exports in a constant, for code that is appended to it. @param {string} folder */
async function ortSource(folder) {
  const response = await download(`${folder}ort.wasm.bundle.min.mjs`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const source = (await response.text()).replace(/^\/\/# sourceMappingURL=.*/m, "");
  return source.replace(/export\s*\{([^}]*)\}/, (_, names) => `const genclassOrt={${names.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`);
}

/** @param {string} ort @returns {Promise<Worker>} */
function startWorker(ort) {
  const source = `${ort}\n;(${serveModel})(genclassOrt, self, (url) => fetch(url));`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: "module", name: "genclass-model" });
    worker.addEventListener("message", () => resolve(worker), { once: true });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(event.message || "the worker could not start"));
    });
  }).finally(() => URL.revokeObjectURL(url));
}

/** @param {string} ort @returns {Promise<MessagePort>} */
function startInline(ort) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const { port1, port2 } = new MessageChannel();
    /** @param {Event} event */
    function serve(event) {
      serveModel(/** @type {CustomEvent} */ (event).detail, port2, download);
      port1.start();
      port2.start();
      resolve(port1);
    }
    document.addEventListener(ORT_LOADED, serve, { once: true });
    script.addEventListener("error", () => reject(new Error("the page does not allow inline scripts")));
    script.type = "module";
    script.textContent = `${ort}\n;document.dispatchEvent(new CustomEvent("${ORT_LOADED}", { detail: genclassOrt }));`;
    document.head.appendChild(script).remove();
  });
}

/** @param {string} baseUrl @param {ModelOptions} options @param {(status: Status) => void} setStatus */
async function connect(baseUrl, options, setStatus) {
  const ortUrl = new URL(options.ortWasmPaths ?? ORT_URL, document.baseURI).href;
  const modelUrl = new URL(baseUrl, document.baseURI).href;
  const ort = await ortSource(ortUrl);
  const worker = options.worker === false ? null : await startWorker(ort).catch(() => null);
  if (!worker && options.worker !== false && options.inlineFallback === false) {
    setStatus({ state: "skipped", reason: "worker-unavailable" });
    return null;
  }
  const port = worker ?? (await startInline(ort));
  /** @type {Map<number, {resolve(value: unknown): void, reject(error: Error): void}>} */
  const waiting = new Map();
  let lastId = 0;
  port.addEventListener("message", (event) => {
    const { type, status, id, ok, value, error } = /** @type {MessageEvent} */ (event).data;
    if (type === "status") setStatus({ ...status, worker: worker !== null });
    if (ok) waiting.get(id)?.resolve(value);
    else waiting.get(id)?.reject(new Error(error));
    waiting.delete(id);
  });
  port.postMessage({ type: "load", options: { modelUrl, ortUrl } });
  return (/** @type {string} */ state) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      port.postMessage({ type: "evaluate", id: lastId, state });
    });
}

/** A model apart from any runtime, which can serve as another's `decider`. @param {ModelOptions} options @returns {Decider} */
export function createModelHost(options) {
  /** @type {Status} */
  let status = { state: "loading" };
  /** @type {() => void} */
  let settle;
  const settled = new Promise((resolve) => (settle = () => resolve(undefined)));
  const setStatus = (/** @type {Status} */ next) => ((status = next), settle());
  const connected = connect(options.baseUrl ?? "", options, setStatus).catch((error) => void setStatus({ state: "error", error: String(error) }));
  return {
    get status() {
      return status;
    },
    ready: () => settled,
    evaluate: async ({ state }) => (await connected)?.(state),
  };
}

/** @param {Config} config @param {string} mode @param {Bus} bus */
export function createModel(config, mode, bus) {
  const delays = [config.standinDelayMs ?? 0].flat();
  let asked = 0;
  /** @type {Status} */
  let status = { state: "off" };
  /** @type {Awaited<ReturnType<typeof connect>>} */
  let infer = null;

  /** @param {Status} next */
  function setStatus(next) {
    status = next;
    // Like GenClass, it logs a failed load as info, not as an error.
    if (next.state === "error") inform(`Model unavailable: ${next.error}`);
    if (next.state === "ready") inform(`Model ready (${next.model}). Mode: ${mode}.`);
    bus.emit("status", next);
  }

  return {
    status: () => status,
    estimateMs: () => Number(status.warmupMs ?? 0) + delays[0],
    start() {
      const { decider } = config;
      if (decider) {
        infer = (state) => decider.evaluate({ state });
        return setStatus(decider.status);
      }
      if (config.model === false) return;
      if (!config.model?.baseUrl) return setStatus({ state: "ready", model: "stand-in rules" });
      setStatus({ state: "loading" });
      connect(config.model.baseUrl, config.model, setStatus).then(
        (connected) => (infer = connected),
        (error) => setStatus({ state: "error", error: String(error) }),
      );
    },
    /** Null when there is nothing to wait for. @param {string} state @returns {Promise<unknown> | null} */
    evaluate(state) {
      const delayMs = delays[Math.min(++asked, delays.length - 1)];
      if (delayMs) return new Promise((resolve) => later(resolve, delayMs)).then(() => infer?.(state));
      return infer ? infer(state) : null;
    },
  };
}

/** @typedef {ReturnType<typeof createModel>} Model */
