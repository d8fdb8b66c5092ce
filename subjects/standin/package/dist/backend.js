/**
 * Loads the model and answers the page over a port. Its text becomes a worker's source, so it must use nothing
 * from outside itself, nor syntax for which a bundler would add a helper.
 * @param {any} ort onnxruntime-web
 * @param {{postMessage(message: object): void, addEventListener(type: "message", listener: (event: any) => void): void}} port
 * @param {(url: string) => Promise<Response>} download
 */
export function serveModel(ort, port, download) {
  /** @type {any} */
  let session;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @param {string} url */
  const get = (url) => download(url).then((got) => (got.ok ? got : Promise.reject(new Error(`${url} answered ${got.status}`))));
  /** @param {string} url */
  const getBytes = (url) => get(url).then((response) => response.arrayBuffer());
  /** @param {number[]} values @param {number[]} shape */
  const tensor = (values, shape) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);

  /** The text's bytes serve as token ids: the answer is not used, only the work is real. @param {string} state */
  function run(state) {
    if (state.length > 2048) throw Object.assign(new Error("the situation is too long"), { code: "max_tokens_exceeded" });
    const ids = Array.from(new TextEncoder().encode(state.slice(0, 200).padEnd(3)));
    const [row, last] = [[1, ids.length], ids.length - 1];
    const [ungrouped, unused] = [tensor(ids.map(() => -1), row), tensor([0], [1])];
    return session.run({
      input_ids: tensor(ids, row),
      position_ids: tensor(ids.map((_, index) => index), row),
      q_group: ungrouped,
      i_group: ungrouped,
      choice_q: tensor([last - 2], [1]),
      choice_items: tensor([last - 1, last], [1, 2]),
      score_q: unused,
      score_items: tensor([0], [1, 1]),
      noul_q: unused,
      noul_t: unused,
      noul_f: unused,
    });
  }

  /** @param {{modelUrl: string, ortUrl: string}} options */
  function load({ modelUrl, ortUrl }) {
    /** @type {any} */
    let card;
    let start = 0;
    const graph = get(`${modelUrl}model.json`).then((response) => response.json()).then((json) => {
      card = json;
      return getBytes(modelUrl + (card.variants.q8 || Object.values(card.variants)[0]).file);
    });
    return Promise.all([graph, getBytes(`${ortUrl}ort-wasm-simd-threaded.wasm`)])
      .then(([bytes, wasmBinary]) => {
        Object.assign(ort.env.wasm, { wasmBinary, numThreads: 1 });
        return ort.InferenceSession.create(new Uint8Array(bytes), { executionProviders: ["wasm"], logSeverityLevel: 4 });
      })
      .then((created) => ((session = created), run("first pass")))
      .then(() => ((start = performance.now()), run("warm-up")))
      .then(() => ({ state: "ready", model: card.name, version: card.version, device: "wasm", warmupMs: performance.now() - start }))
      .catch((error) => ({ state: "error", error: String(error) }));
  }

  port.addEventListener("message", ({ data: { type, id, state, options } }) => {
    if (type === "load") load(options).then((status) => port.postMessage({ type: "status", status }));
    if (type !== "evaluate") return;
    queue = queue.then(() => run(state)).then(
      (outputs) => port.postMessage({ type: "result", id, ok: true, value: Array.from(outputs.choice_logits.data) }),
      (error) => port.postMessage({ type: "result", id, ok: false, error: error.message, code: error.code }),
    );
  });
}

/**
 * onnxruntime-web's source with its exports in the constant `genclassOrt`, for code that is appended to it.
 * GenClass ships a copy. Here it is fetched as text, which the documented CSP allows and no bundler has to read.
 * @param {string} folder
 * @param {(url: string) => Promise<Response>} download
 */
export async function ortSource(folder, download) {
  const response = await download(`${folder}ort.wasm.bundle.min.mjs`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const source = (await response.text()).replace(/^\/\/# sourceMappingURL=.*/m, "");
  return source.replace(/export\s*\{([^}]*)\}/, (_, names) => `const genclassOrt={${names.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`);
}
