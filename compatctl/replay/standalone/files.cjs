// The recording, and the files of a folder as a browser needs them.
const { existsSync, readFileSync, statSync } = require("node:fs");
const { extname, join } = require("node:path");

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(join(__dirname, name), "utf8"));
const recording = existsSync(join(__dirname, "recording.json")) ? read("recording.json") : JSON.parse(read("secrets.json").secrets.recording);

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @param {string} folder @param {string} relative which cannot lead out of the folder */
function findFile(folder, relative) {
  try {
    const path = join(folder, join("/", decodeURIComponent(relative)));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    return statSync(path).isFile() ? { body: readFileSync(path), type } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {AsyncIterable<Buffer>} stream */
async function readAll(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

module.exports = { findFile, readAll, recording };
