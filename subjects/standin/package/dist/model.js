// The page's side of the model. It runs in a worker, or on the main thread where that does not start.
/** @import { Bus, Config, Decider, ModelOptions, Status } from "./types.js" */
import { ortSource, serveModel } from "./backend.js";
import { download, inform, later, now } from "./native.js";

const ORT_URL = "https://cdn.jsdelivr.net/npm/onnxruntime-web@1.30.0/dist/";
const ORT_LOADED = "genclass-ort";
const SHORTENED_CHARACTERS = 1000;

/** Vite and webpack know this form and emit the file. With esbuild and Rollup the address leads nowhere. */
const bundledWorker = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

/** @param {() => Worker} create @returns {Promise<Worker>} */
function startWorker(create) {
  return new Promise((resolve, reject) => {
    const worker = create();
    worker.addEventListener("message", () => resolve(worker), { once: true });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(event.message || "the worker could not start"));
    });
  });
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
  const worker = options.worker === false ? null : await startWorker(options.workerFactory ?? bundledWorker).catch(() => null);
  if (!worker && options.worker !== false && options.inlineFallback === false) {
    setStatus({ state: "skipped", reason: "worker-unavailable" });
    return null;
  }
  const port = worker ?? (await startInline(await ortSource(ortUrl, download)));
  /** @type {Map<number, {resolve(value: unknown): void, reject(error: Error): void}>} */
  const waiting = new Map();
  let lastId = 0;
  port.addEventListener("message", (event) => {
    const { type, status, id, ok, value, error, code } = /** @type {MessageEvent} */ (event).data;
    if (type === "status") setStatus({ ...status, worker: worker !== null });
    if (ok) waiting.get(id)?.resolve(value);
    else waiting.get(id)?.reject(Object.assign(new Error(error), { code }));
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
  /** @param {Status} next */
  function setStatus(next) {
    status = { ...next, latency: { p50: next.warmupMs, source: "warmup" } };
    settle();
  }
  const connected = connect(options.baseUrl ?? "", options, setStatus).catch((error) => void setStatus({ state: "error", error: String(error) }));
  return {
    get status() {
      return status;
    },
    ready: () => settled,
    async evaluate({ state }) {
      const [infer, start] = [await connected, now()];
      const answer = await infer?.(state);
      status = { ...status, latency: { p50: now() - start, source: "evaluations" } };
      return answer;
    },
  };
}

/** @param {Config} config @param {string} mode @param {Bus} bus */
export function createModel(config, mode, bus) {
  const delays = [config.standinDelayMs ?? 0].flat();
  let asked = 0;
  let mostCharacters = Infinity;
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

  /** Once the model has refused a situation for its length, later ones are cut. @param {string} state */
  const ask = (state) =>
    infer?.(state.slice(0, mostCharacters)).catch((error) => {
      if (error.code === "max_tokens_exceeded") mostCharacters = SHORTENED_CHARACTERS;
      throw error;
    });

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
      if (delayMs) return new Promise((resolve) => later(resolve, delayMs)).then(() => ask(state));
      return ask(state) ?? null;
    },
  };
}

/** @typedef {ReturnType<typeof createModel>} Model */
