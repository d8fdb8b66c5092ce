// Loads the model once, for `--model-host shared`. probe.js sends each trial's questions here.
import { createModelHost } from "@genclass/runtime";

const page = /** @type {any} */ (globalThis);
const host = createModelHost(page.GENCLASS_CONFIG.model);

page.__compatModelHost = {
  async status() {
    await host.ready();
    if (host.status.state !== "ready") throw new Error(`the model's state is ${host.status.state}: ${host.status.error}`);
    return host.status;
  },
  ask: async (/** @type {unknown} */ question) => host.evaluate(question),
};
