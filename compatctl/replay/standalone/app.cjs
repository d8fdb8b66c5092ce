// Serves a built app: from its files, or through its own server.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createServer, request: forward } = require("node:http");
const { connect } = require("node:net");
const { delimiter, join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { findFile, readAll, recording } = require("./files.cjs");

/** @typedef {import("node:http").IncomingMessage} Incoming */
/** @typedef {{ status: number, headers: import("node:http").OutgoingHttpHeaders, body: Buffer }} Served */
/** @typedef {{ serve: (request: Incoming, url: URL, body: Buffer) => Promise<Served>, stop: () => void }} App */

/** @param {import("node:http").Server} server */
async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

/** @param {Incoming} request */
const asksForPage = (request) => request.headers.accept?.startsWith("text/html");

/** @param {string} folder @returns {App} */
function fromFiles(folder) {
  return {
    async serve(request, { pathname }) {
      const pages = asksForPage(request) ? [`${pathname}/index.html`, `${pathname}.html`, "index.html"] : [];
      const file = [pathname, ...pages].map((path) => findFile(folder, path)).find(Boolean);
      if (!file) return { status: 404, headers: {}, body: Buffer.alloc(0) };
      return { status: 200, headers: { "content-type": file.type }, body: file.body };
    },
    stop() {},
  };
}

/** @param {number} port @returns {Promise<boolean>} */
function accepts(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });
}

/** @param {string} folder @returns {Promise<App>} */
async function fromServer(folder) {
  const reserved = createServer();
  const port = await listen(reserved);
  await once(reserved.close(), "close");
  const [command, ...words] = recording.start.map((/** @type {string} */ word) => word.replaceAll("$PORT", `${port}`));
  const PATH = [join(folder, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const env = { ...process.env, ...recording.env, PATH, PORT: `${port}`, HOST: "127.0.0.1", HOSTNAME: "127.0.0.1" };
  const child = spawn(command, words, { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"], detached: true });
  await once(child, "spawn");
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const stop = () => void (child.pid && !child.killed && !hasEnded() && process.kill(-child.pid, "SIGKILL"));
  process.once("exit", stop);
  while (!(await accepts(port))) {
    if (hasEnded()) throw new Error(`\`${recording.start.join(" ")}\` ended before it listened.`);
    await sleep(50);
  }
  return {
    async serve(request, _url, body) {
      const headers = { ...request.headers, "accept-encoding": "identity" };
      const sent = forward({ host: "127.0.0.1", port, path: request.url, method: request.method, headers });
      const [answer] = await once(sent.end(body), "response");
      const kept = Object.entries(answer.headers).filter(([name]) => !/^(content-length|transfer-encoding)$/.test(name));
      return { status: answer.statusCode, headers: Object.fromEntries(kept), body: await readAll(answer) };
    },
    stop,
  };
}

/** @param {string} folder */
const startApp = async (folder) => (recording.start ? fromServer(folder) : fromFiles(folder));

module.exports = { asksForPage, listen, startApp };
