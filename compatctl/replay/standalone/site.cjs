// One origin for both sides, one after the other: the app, its API, the lab, and the library's collector.
const { createServer } = require("node:http");
const { join } = require("node:path");
const { WebSocketServer } = require("ws");
const { Api } = require("./api.cjs");
const { asksForPage, listen, startApp } = require("./app.cjs");
const { findFile, readAll, recording } = require("./files.cjs");
const { Lab, chooseProtocol } = require("./lab.cjs");

/** @typedef {import("node:http").IncomingMessage} Incoming */
/** @typedef {{ name: string, app: string, other?: import("./subject.cjs").OtherSubject }} Side */
/** @typedef {{ side: Side, api: InstanceType<typeof Api>, lab: InstanceType<typeof Lab>, app: import("./app.cjs").App }} Serving */

const OTHER_SUBJECT = "/__compat/subject.js";

/** A module with only the checks that differed. @param {string} file */
function chosenChecks(file) {
  return `import all from ${JSON.stringify(`/__compat/files/${file}`)};
const wanted = ${JSON.stringify(recording.checks)};
export default Object.fromEntries(Object.entries(all).filter(([name]) => wanted?.includes(name) ?? true));`;
}

/** @param {Serving} serving @param {Incoming} request @param {URL} url */
function ownFile({ side }, request, { pathname, searchParams }) {
  const script = "text/javascript; charset=utf-8";
  if (pathname === "/__compat/blank") return { type: "text/html", body: '<link rel="icon" href="data:,">' };
  if (pathname === OTHER_SUBJECT) return { type: script, body: side.other?.script };
  if (pathname === "/__compat/chosen.js") return { type: script, body: chosenChecks(searchParams.get("from") ?? "") };
  if (pathname.startsWith("/__compat/")) return findFile(join(__dirname, "page"), pathname.slice("/__compat".length));
  const { collector } = recording;
  if (!collector || !`${pathname}/`.startsWith(collector.path.replace(/\/*$/, "/"))) return undefined;
  const body = findFile(__dirname, collector.replies[pathname] ?? "")?.body ?? "{}";
  return { type: request.headers["sec-fetch-dest"] === "script" ? script : "application/json", body };
}

/** @param {Serving} serving @param {Incoming} request @param {URL} url @param {import("node:http").ServerResponse} response */
async function answer(serving, request, url, response) {
  const { csp } = recording;
  response.setHeader("Cache-Control", "no-store");
  if (csp && (csp.everywhere || asksForPage(request))) response.setHeader("Content-Security-Policy", csp.policy);
  const file = ownFile(serving, request, url);
  if (file) {
    await readAll(request);
    return response.setHeader("Content-Type", file.type).end(file.body);
  }
  const isPage = asksForPage(request);
  if (!isPage && url.pathname.startsWith("/lab/")) return serving.lab.answer(request, url, response);
  if (!isPage && Api.serves(url.pathname)) return serving.api.answer(request, url, response);
  const sent = await readAll(request);
  serving.api.noteOther(request, url, sent);
  const { status, headers, body } = await serving.app.serve(request, url, sent);
  const isScript = (status >= 300 && status < 400) || /script/.test(String(headers["content-type"]));
  if (/^(shared)?worker$/.test(String(request.headers["sec-fetch-dest"])) && !isScript) serving.api.missingWorkers.add(url.pathname);
  if (!isPage || !serving.side.other) return response.writeHead(status, headers).end(body);
  const opening = /^[^]*?<head\b[^>]*>|^\s*<!doctype[^>]*>|^/i;
  return response.writeHead(status, headers).end(String(body).replace(opening, `$&<script src="${OTHER_SUBJECT}"></script>`));
}

async function startSite() {
  /** @type {Serving | undefined} */
  let serving;
  const urlOf = (/** @type {Incoming} */ request) => new URL(`http://app.localhost${request.url}`);
  const server = createServer((request, response) => {
    if (serving) answer(serving, request, urlOf(request), response).catch(() => response.destroy());
    else response.destroy();
  });
  const sockets = new WebSocketServer({ noServer: true, handleProtocols: chooseProtocol });
  server.on("upgrade", (request, connection, head) => {
    const url = urlOf(request);
    const isLab = url.pathname.startsWith("/lab/socket/");
    if (!serving || !(isLab || Api.serves(url.pathname))) return void connection.end("HTTP/1.1 404 Not Found\r\n\r\n");
    const listener = isLab ? serving.lab : serving.api;
    sockets.handleUpgrade(request, connection, head, (/** @type {any} */ socket) =>
      listener.listen(request, url, socket.on("error", () => socket.terminate())),
    );
  });
  const origin = `http://test.app.localhost:${await listen(server)}`;

  function end() {
    serving?.api.stop();
    serving?.app.stop();
    serving = undefined;
    for (const socket of sockets.clients) socket.terminate();
    server.closeAllConnections();
  }

  return {
    origin,
    /** @param {Side} side */
    async begin(side) {
      end();
      serving = { side, api: new Api(), lab: new Lab(), app: await startApp(side.app) };
      return serving.api;
    },
    stop() {
      end();
      server.close();
    },
  };
}

module.exports = { startSite };
