// Loads the model once, for `--model-host shared`. probe.js sends each trial's questions here.

const page = /** @type {any} */ (globalThis);

async function load() {
  // Imported as it is published, since in a bundle it would not find its worker.
  const { createModelHost } = await import("https://cdn.jsdelivr.net/npm/@genclass/runtime/dist/index.js");
  // On the main thread an inference would make every other question's priority and timeout late.
  const host = createModelHost({ ...page.GENCLASS_CONFIG.model, inlineFallback: false });
  await host.ready();
  const { state, error, reason } = host.status;
  if (state !== "ready") throw new Error(`the model's state is ${state}: ${error ?? reason}`);
  // Each answer changes the latency in its status, and a trial must not depend on those before it.
  return { host, firstStatus: structuredClone(host.status) };
}

const loaded = load();

page.__compatModelHost = {
  status: async () => (await loaded).firstStatus,
  ask: async (/** @type {unknown} */ question) => (await loaded).host.evaluate(question),
};
