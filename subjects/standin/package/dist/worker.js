// The worker of a bundled app. Like GenClass's it is a file beside the runtime, and imports a chunk of its own.

/** Under the documented CSP, text can run only as a further worker. @param {string} ortUrl */
async function startEngine(ortUrl) {
  const { ortSource, serveModel } = await import("./backend.js");
  const source = `${await ortSource(ortUrl, (url) => fetch(url))}\n;(${serveModel})(genclassOrt, self, (url) => fetch(url));`;
  const engine = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
  engine.addEventListener("message", ({ data }) => postMessage(data));
  return engine;
}

/** @type {Promise<Worker> | undefined} */
let engine;

addEventListener("message", ({ data }) => {
  engine ??= startEngine(data.options.ortUrl);
  engine.then(
    (started) => started.postMessage(data),
    (error) => postMessage({ type: "status", status: { state: "error", error: String(error) } }),
  );
});
postMessage({ type: "hello" });
