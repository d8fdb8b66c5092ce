// Every way to send an XMLHttpRequest or a beacon must reach the server as it was written.
import { BODIES, ODD_JSON, TEXT, each, hungUp, lab, labCookies, next, seen, summary, thrown } from "./lab.js";
import { largeText, withCookie, xhr, xhrEchoed } from "./lab.js";

const XHR_BODIES = {
  ...BODIES,
  null: () => null,
  document: () => new DOMParser().parseFromString("<a>text</a>", "application/xml"),
};

/** @param {any[]} openArguments those after the method and the address */
async function openedWith(...openArguments) {
  const request = new XMLHttpRequest();
  Reflect.apply(request.open, request, ["POST", lab("echo"), ...openArguments]);
  const ended = next(request, "loadend");
  request.send(TEXT);
  const waited = request.readyState === XMLHttpRequest.DONE;
  await ended;
  return { waited, ...summary(JSON.parse(request.responseText), ["authorization"]) };
}

/** @param {string | URL} url @param {BodyInit} [body] */
async function beacon(url, body) {
  const queued = navigator.sendBeacon(url, body);
  return { queued, ...summary((await seen(String(url)))[0]) };
}

/** @type {import("./lab.js").Checks} */
export default {
  ...each("xhr-body", XHR_BODIES, (body) => xhrEchoed(xhr("POST", lab("echo"), { body: body() }))),
  ...each("xhr-open", { "two-arguments": [], async: [true, null, null], sync: [false] }, (rest) => openedWith(...rest)),
  "xhr-input-url": () => xhrEchoed(xhr("put", new URL(lab("echo", { a: TEXT }), location.href), { body: TEXT })),
  "xhr-large-body": () => xhrEchoed(xhr("POST", lab("echo"), { body: largeText() })),
  "xhr-get-ignores-body": () => xhrEchoed(xhr("GET", lab("echo"), { body: TEXT })),

  "xhr-headers"() {
    const headers = [
      ["X-Lab-A", "1"],
      ["x-lab-a", "2"],
      ["Content-Type", "application/json"],
      ["Accept", "text/x-lab"],
    ];
    /** @param {XMLHttpRequest} request */
    const prepare = (request) => headers.forEach(([name, value]) => request.setRequestHeader(name, value));
    return xhrEchoed(xhr("PATCH", lab("echo"), { body: "{}", prepare }), ["accept"]);
  },

  ...each("xhr-json", ODD_JSON, (body) => {
    /** @param {XMLHttpRequest} request */
    const prepare = (request) => request.setRequestHeader("Content-Type", "application/json");
    return xhrEchoed(xhr("POST", lab("echo"), { body, prepare }));
  }),

  "xhr-header-values"() {
    /** @type {any[]} */
    const values = [1, true, null, undefined, ""];
    /** @param {XMLHttpRequest} request */
    const prepare = (request) => values.forEach((value, index) => request.setRequestHeader(`x-lab-${index}`, value));
    return xhrEchoed(xhr("GET", lab("echo"), { prepare }));
  },

  async "xhr-set-before-open"() {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json", timeout: 9000, withCredentials: true });
    const { response, timeout, withCredentials } = await xhr("GET", lab("echo"), { request });
    return { method: response.method, timeout, withCredentials };
  },

  "xhr-interleaved"() {
    const requests = ["POST", "PUT"].map((method) => ({ method, request: new XMLHttpRequest() }));
    for (const { method, request } of requests) request.open(method, lab("echo", { method }));
    for (const { method, request } of requests) request.setRequestHeader("x-lab-a", method);
    for (const { method, request } of requests) request.send(method);
    return Promise.all(requests.map(({ request }) => xhrEchoed(next(request, "loadend").then(() => request))));
  },

  "xhr-header-set-on-open"() {
    const request = new XMLHttpRequest();
    request.addEventListener("readystatechange", () => request.setRequestHeader("x-lab-a", "1"), { once: true });
    return xhrEchoed(xhr("GET", lab("echo"), { request }));
  },

  "xhr-open-twice"() {
    const request = new XMLHttpRequest();
    request.open("POST", lab("echo", { first: 1 }));
    request.setRequestHeader("x-lab-first", "1");
    return xhrEchoed(xhr("PUT", lab("echo", { second: 1 }), { request, body: TEXT }));
  },

  "xhr-cookies": () =>
    withCookie(async () => labCookies(JSON.parse((await xhr("GET", lab("echo"))).responseText).headers.cookie)),

  async "xhr-sent-once"() {
    const url = lab("reply", { status: 500 });
    await xhr("POST", url, { body: TEXT });
    return (await seen(url)).length;
  },

  "xhr-misuse"() {
    const sent = new XMLHttpRequest();
    sent.open("GET", lab("echo"));
    sent.send();
    return {
      sendUnopened: thrown(() => new XMLHttpRequest().send()),
      headerUnopened: thrown(() => new XMLHttpRequest().setRequestHeader("x-lab-a", "1")),
      abortUnopened: thrown(() => new XMLHttpRequest().abort()),
      badMethod: thrown(() => new XMLHttpRequest().open("a b", "/")),
      badAddress: thrown(() => new XMLHttpRequest().open("GET", "http://[")),
      sendTwice: thrown(() => sent.send()),
    };
  },

  async "xhr-abort-waiting"() {
    const [url, request] = [lab("stream", { hold: 1 }), new XMLHttpRequest()];
    const ended = xhr("GET", url, { request });
    await seen(url);
    request.abort();
    await ended;
    return { state: request.readyState, status: request.status, closed: await hungUp(url) };
  },

  ...each("beacon-body", BODIES, (body) => beacon(lab("echo"), body())),
  "beacon-no-body": () => beacon(lab("echo")),
  "beacon-input-url": () => beacon(new URL(lab("echo", { a: TEXT }), location.href), TEXT),
  "beacon-too-large": () => navigator.sendBeacon(lab("echo"), "x".repeat(100_000)),
};
