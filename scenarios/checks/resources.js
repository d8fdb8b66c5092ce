// Requests that no script makes, of every kind and mode. A service worker stands in the way of them all.
import { attached, each, ending, lab, later, next, seen } from "./lab.js";

const OTHER = `${location.protocol}//127.0.0.1:${location.port}`;
const PICTURE = { type: "image/svg+xml", text: '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>' };
const [SCRIPT, STYLES] = [{ type: "text/javascript", text: "//" }, { type: "text/css", text: ".none {}" }];
const PAGE = { type: "text/html", text: "<p>Inner" };
/** An error that a worker hands back to the page comes a little after the load. */
const AFTER_MS = 40;

/** @param {string} tag @param {object} members */
async function loaded(tag, members) {
  const element = Object.assign(document.createElement(tag), { hidden: true }, members);
  return attached(element, async () => (await Promise.race([next(element, "load"), next(element, "error")])).type);
}

/** Each with what the lab is to answer. @type {Record<string, [Record<string, string | number>, (src: string) => Promise<unknown>]>} */
const KINDS = {
  image: [PICTURE, (src) => loaded("img", { src })],
  "image-with-cors": [{ ...PICTURE, cors: "any" }, (src) => loaded("img", { crossOrigin: "anonymous", src })],
  "image-missing": [{ status: 404 }, (src) => loaded("img", { src })],
  script: [SCRIPT, (src) => loaded("script", { src })],
  module: [{ ...SCRIPT, cors: "any" }, (src) => loaded("script", { type: "module", src })],
  styles: [STYLES, (href) => loaded("link", { rel: "stylesheet", href })],
  frame: [PAGE, (src) => loaded("iframe", { src })],
  "partial-answer": [{ status: 206, text: "a", cors: "any" }, async (src) => (await fetch(src, { headers: { range: "bytes=0-0" } })).status],
  "empty-answer": [{ status: 204, cors: "any" }, async (src) => (await fetch(src)).status],
  "opaque-answer": [{ text: "a" }, async (src) => (await fetch(src, { mode: "no-cors" })).type],
  "manual-redirect": [{ status: 302, header: "location:/lab/ping", cors: "any" }, async (src) => (await fetch(src, { redirect: "manual" })).type],
  keepalive: [{ cors: "any" }, (src) => ending(fetch(src, { method: "POST", body: "a", keepalive: true }))],
  beacon: [{}, async (src) => navigator.sendBeacon(src, "a")],
};

/** @param {string} origin @returns {(kind: (typeof KINDS)[string]) => Promise<unknown>} */
const from = (origin) => async ([answer, request]) => {
  const address = origin + lab("reply", answer);
  const result = await request(address);
  await later(AFTER_MS);
  const isOnItsWay = result === true; // A beacon tells only that it was queued.
  return { result, arrived: (await seen(address, Number(isOnItsWay))).map(({ method, body }) => `${method} ${body}`) };
};

/** @type {import("./lab.js").Checks} */
export default { ...each("resource", KINDS, from("")), ...each("resource-other-origin", KINDS, from(OTHER)) };
