// Runs graph.onnx on each case. Tensors travel as {type, dims, data}, with their bytes in base64.

const ORT = "./ort.wasm.bundle.min.mjs";
/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const ARRAYS = {
  bool: Uint8Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
};

/** @param {object} tensors @param {(tensor: any) => unknown} convert */
const mapTensors = (tensors, convert) => Object.fromEntries(Object.entries(tensors).map(([name, one]) => [name, convert(one)]));

/** @param {string} text */
const decode = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/** @param {ArrayBufferView} view */
function encode({ buffer, byteOffset, byteLength }) {
  return btoa(Array.from(new Uint8Array(buffer, byteOffset, byteLength), (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {object[]} cases */
async function runCases(cases) {
  const ort = await import(ORT);
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create("graph.onnx", { executionProviders: ["wasm"] });
  const passes = [];
  for (const packed of cases) {
    const feeds = mapTensors(packed, ({ type, dims, data }) => new ort.Tensor(type, new ARRAYS[type](decode(data)), dims));
    const start = performance.now();
    const results = await session.run(feeds);
    const milliseconds = performance.now() - start;
    passes.push({ milliseconds, outputs: mapTensors(results, ({ type, dims, data }) => ({ type, dims, data: encode(data) })) });
  }
  return passes;
}

addEventListener("message", ({ data }) => {
  runCases(data).then(
    (passes) => postMessage({ passes }),
    (error) => postMessage({ error: String(error) }),
  );
});
