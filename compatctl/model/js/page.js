Object.assign(globalThis, {
  /** @param {unknown} cases */
  runCases: (cases) =>
    new Promise((resolve, reject) => {
      const worker = new Worker("worker.js", { type: "module" });
      worker.addEventListener("message", ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.passes)));
      worker.addEventListener("error", (event) => reject(new Error(event.message || "the worker could not start")));
      worker.postMessage(cases);
    }),
});
