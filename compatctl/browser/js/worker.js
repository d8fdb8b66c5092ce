// Runs inside a worker on the virtual clock. Lets the scheduler wait for the worker's pending tasks, and hold back
// its messages while their modelled computing time passes.

export function manageWorker() {
  const scope = /** @type {Record<string, any>} */ (globalThis);
  if (scope.__compatWorker) return scope.__compatWorker;
  const post = scope.postMessage.bind(scope);
  /** @type {unknown[][]} */
  const held = [];
  let unreported = 0;
  const manager = {
    /**
     * Resolves behind the tasks already queued, to the number of messages newly held.
     * @param {boolean} hold
     * @returns {Promise<number>}
     */
    drain(hold) {
      if (hold) scope.postMessage = (/** @type {unknown[]} */ ...args) => void (held.push(args), unreported++);
      return new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener("message", () => {
          port1.close();
          resolve(unreported);
          unreported = 0;
        });
        port1.start();
        port2.postMessage(null);
      });
    },
    release: () => post(...(held.shift() ?? [])),
  };
  Object.defineProperty(scope, "__compatWorker", { value: manager });
  return manager;
}
