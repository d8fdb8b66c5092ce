// A second origin whose preflight allows only PUT and three headers: one header more and the browser refuses the call.
import { TEXT, each, echoed, ending, form, lab, labCookies, next, plain, redirect, seen, summary } from "./lab.js";
import { xhr, xhrEchoed } from "./lab.js";

// By address, because tracing libraries take any address containing "localhost" for the app's own backend.
const OTHER = `${location.protocol}//127.0.0.1:${location.port}`;
const ALLOWED = { authorization: "Bearer lab", "content-type": "application/json", "x-lab-allowed": "1" };

/** @param {string} endpoint @param {Record<string, string | number | string[]>} [options] */
const other = (endpoint, options) => OTHER + lab(endpoint, { cors: "strict", ...options });
const preflighted = () => ({ method: "PUT", headers: { ...ALLOWED }, body: "{}" });

/** @type {Record<string, () => Promise<Response>>} */
const ACCEPTED = {
  get: () => fetch(other("echo")),
  "get-url": () => fetch(new URL(other("echo"))),
  "get-request": () => fetch(new Request(other("echo"))),
  "no-scheme": () => fetch(other("echo").replace(location.protocol, "")),
  "page-in-query": async () => {
    const url = other("echo", { back: location.origin });
    const echo = await (await fetch(`${url}&raw=${location.origin}/`)).json();
    return Response.json({ ...echo, query: "" });
  },
  "post-text": () => fetch(other("echo"), { method: "POST", body: TEXT }),
  "post-form-data": () => fetch(other("echo"), { method: "POST", body: form() }),
  preflighted: () => fetch(other("echo"), preflighted()),
  "preflighted-request": () => fetch(new Request(other("echo"), preflighted())),
  "any-origin": () => fetch(other("echo", { cors: "any" })),
  credentials: () => fetch(other("echo"), { credentials: "include" }),
};

/** @type {Record<string, () => Promise<Response>>} */
const REFUSED = {
  "no-permission": () => fetch(other("echo", { cors: "none" })),
  header: () => fetch(other("echo"), { headers: { "x-lab-other": "1" } }),
  method: () => fetch(other("echo"), { method: "DELETE" }),
  "credentials-to-any": () => fetch(other("echo", { cors: "any" }), { credentials: "include" }),
  "same-origin-mode": () => fetch(other("echo"), { mode: "same-origin" }),
};

const bothWays = async () => {
  const [result, request] = await Promise.all([ending(fetch(other("echo"))), xhr("GET", other("echo"))]);
  return { fetch: result, xhr: request.status };
};

const EXPOSING = { header: ["x-lab-shown:1", "x-lab-hidden:1", "access-control-expose-headers:x-lab-shown"] };

/** @type {import("./lab.js").Checks} */
export default {
  ...each("cors-fetch", ACCEPTED, (call) => echoed(call(), ["authorization"])),
  "cors-xhr-get": () => xhrEchoed(xhr("GET", other("echo"))),
  "cors-xhr-post-form-data": () => xhrEchoed(xhr("POST", other("echo"), { body: form() })),
  "cors-xhr-any-origin": () => xhrEchoed(xhr("GET", other("echo", { cors: "any" }))),

  "cors-xhr-preflighted"() {
    /** @param {XMLHttpRequest} request */
    const prepare = (request) =>
      Object.entries(ALLOWED).forEach(([name, value]) => request.setRequestHeader(name, value));
    return xhrEchoed(xhr("PUT", other("echo"), { body: "{}", prepare }), ["authorization"]);
  },

  // Many servers answer no preflight at all. A listener on xhr.upload is enough to cause one.
  async "cors-no-preflight"() {
    const url = () => other("reply", { cors: "none", header: "access-control-allow-origin:*" });
    const request = await xhr("POST", url(), { body: TEXT });
    return { xhr: request.status, fetch: await ending(fetch(url(), { method: "POST", body: TEXT })) };
  },

  ...each("cors-refuses", REFUSED, async (call) => ({ result: await ending(call()) })),

  async "cors-refuses-xhr-credentials-to-any"() {
    const url = other("echo", { cors: "any" });
    return (await xhr("GET", url, { prepare: (request) => (request.withCredentials = true) })).status;
  },

  async "cors-response"() {
    const { type, url, headers } = await fetch(other("reply", EXPOSING));
    return { type, url: plain(url), shown: headers.get("x-lab-shown"), hidden: headers.get("x-lab-hidden") };
  },

  async "cors-opaque"() {
    const url = other("echo", { cors: "none" });
    const response = await fetch(url, { mode: "no-cors", method: "POST", body: TEXT });
    const { type, status, ok } = response;
    return { type, status, ok, text: await response.text(), arrived: summary((await seen(url))[0]) };
  },

  async "cors-redirect"() {
    const { type, redirected, status } = await fetch(
      other("reply", { status: 302, header: `location:${other("echo")}` }),
    );
    return { type, redirected, status };
  },

  // In no-cors mode, because a tracing header that is harmless on the app's origin would follow the redirect.
  async "cors-redirect-from-page"() {
    const { type, redirected } = await fetch(redirect(other("echo")), { mode: "no-cors" });
    return { type, redirected };
  },

  async "cors-cookies"() {
    await fetch(other("reply", { header: "set-cookie:lab=1; Path=/; SameSite=None; Secure; Partitioned" }), {
      credentials: "include",
    });
    const sent = async (/** @type {RequestInit} */ init) =>
      labCookies((await (await fetch(other("echo"), init)).json()).headers.cookie);
    const request = await xhr("GET", other("echo"), { prepare: (opened) => (opened.withCredentials = true) });
    return {
      default: await sent({}),
      include: await sent({ credentials: "include" }),
      xhr: labCookies(JSON.parse(request.responseText).headers.cookie),
    };
  },

  async "cors-options-reused"() {
    const init = preflighted();
    const headers = new Headers(ALLOWED);
    for (const options of [init, { headers }]) await fetch(lab("echo"), options);
    return { init: await ending(fetch(other("echo"), init)), headers: await ending(fetch(other("echo"), { headers })) };
  },

  async "cors-beacon"() {
    const url = other("echo", { cors: "none" });
    return { queued: navigator.sendBeacon(url, TEXT), ...summary((await seen(url))[0]) };
  },

  async "cors-event-source"() {
    const source = new EventSource(other("stream", { type: "text/event-stream", text: "data: a\n\n" }), {
      withCredentials: true,
    });
    const { type, data } = await Promise.race([next(source, "message"), next(source, "error")]);
    source.close();
    return { type, data, withCredentials: source.withCredentials };
  },

  async "cors-socket"() {
    const socket = new WebSocket(other("socket", { text: "greeting" }).replace("http", "ws"));
    const { type, data } = await Promise.race([next(socket, "message"), next(socket, "error")]);
    socket.close();
    return { type, data };
  },

  async "cors-frame"() {
    const frame = Object.assign(document.createElement("iframe"), {
      src: other("reply", { type: "text/html", text: "<p>a" }),
    });
    const loaded = next(frame, "load");
    document.body.append(frame);
    await loaded;
    const readable = frame.contentDocument !== null;
    frame.remove();
    return { readable };
  },

  // Some libraries trace only inside a transaction, which a click or a route change opens.
  "cors-during-click"() {
    const button = document.body.appendChild(document.createElement("button"));
    const calls = new Promise((resolve) => button.addEventListener("click", () => resolve(bothWays())));
    button.click();
    button.remove();
    return calls;
  },

  async "cors-after-navigation"() {
    const start = location.href;
    history.pushState(null, "", `${location.pathname}/next`);
    const calls = await bothWays();
    history.replaceState(null, "", start);
    return calls;
  },
};
