// Every way to call fetch must reach the server as it was written.
import { BODIES, ODD_JSON, TEXT, each, echoed, ending, form, hungUp, lab, labCookies } from "./lab.js";
import { absolute, largeText, order, plain, post, reasonOf, seen, summary, withCookie } from "./lab.js";

const streamed = () => ({ method: "POST", body: new Blob([TEXT]).stream(), duplex: "half" });

/** @type {Record<string, (path: string) => any>} */
const INPUTS = {
  string: (path) => path,
  absolute: (path) => absolute(path).href,
  relative: (path) => `../..${path}#fragment`,
  url: absolute,
  stringable: (path) => ({ toString: () => path }),
  request: (path) => new Request(path),
  "request-subclass": (path) => new (class extends Request {})(path),
};

/** @type {Record<string, () => any>} */
const HEADERS = {
  object: () => ({ "X-Lab-A": "1", "x-lab-number": 2, "x-lab-empty": "" }),
  pairs: () => [
    ["x-lab-a", "1"],
    ["X-Lab-A", "2"],
    ["x-lab-b", "3"],
  ],
  instance: () =>
    new Headers([
      ["x-lab-a", "1"],
      ["x-lab-a", "2"],
    ]),
  map: () => new Map([["x-lab-a", "1"]]),
  iterator: () => [["x-lab-a", "1"]].values(),
  "no-prototype": () => Object.assign(Object.create(null), { "x-lab-a": "1" }),
  undefined: () => undefined,
};

/** @type {Record<string, () => any>} */
const INITS = {
  undefined: () => undefined,
  null: () => null,
  "undefined-members": () => ({ method: undefined, headers: undefined, body: undefined, signal: null }),
  frozen: () => Object.freeze({ ...post(), headers: Object.freeze({ "x-lab-a": "1" }) }),
  inherited: () => Object.create(post()),
  request: () => new Request(lab("echo"), { method: "DELETE", headers: { "x-lab-a": "1" } }),
  keepalive: () => ({ ...post(), keepalive: true }),
};

/** What the second argument of fetch(request, init) replaces. @type {Record<string, RequestInit>} */
const OVERRIDES = {
  nothing: {},
  method: { method: "PUT" },
  headers: { headers: { "x-lab-b": "2" } },
  body: { body: "from init" },
};

/** @type {Record<string, (url: string, init: RequestInit) => Promise<Response>>} */
const CALLS = {
  init: (url, init) => fetch(url, init),
  request: (url, init) => fetch(new Request(url, init)),
  "request-init": (url, init) => fetch(new Request(url), init),
  "request-empty-init": (url, init) => fetch(new Request(url, init), {}),
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("fetch-input", INPUTS, (input) => echoed(fetch(input(`${lab("echo")}?a=1&a=%2F+b&flag`), post()))),
  "fetch-input-url-alone": () => echoed(fetch(absolute(lab("echo", { a: TEXT })))),
  ...each("fetch-init", INITS, (init) => echoed(fetch(lab("echo"), init()))),
  ...each("fetch-headers", HEADERS, (headers) => echoed(fetch(lab("echo"), { headers: headers() }))),
  ...each("fetch-body", BODIES, (body) => echoed(fetch(lab("echo"), { method: "POST", body: body() }))),
  ...each("fetch-request-body", BODIES, (body) => echoed(fetch(new Request(lab("echo"), { ...post(), body: body() })))),
  ...each("fetch-request-plus", OVERRIDES, (init) => echoed(fetch(new Request(lab("echo"), post()), init))),
  ...each("fetch-json", ODD_JSON, (body) =>
    echoed(fetch(lab("echo"), { method: "POST", headers: { "content-type": "application/json" }, body })),
  ),
  "fetch-request-plus-form-data": () => echoed(fetch(new Request(lab("echo")), { method: "POST", body: form() })),
  "fetch-form-data-with-headers": () => echoed(fetch(lab("echo"), { ...post(), body: form() })),
  "fetch-body-large": () => echoed(fetch(lab("echo"), { method: "POST", body: largeText() })),

  // Browsers upload a stream over HTTP/2 only, which the lab does not speak; a data: URL takes one too.
  "fetch-body-stream": async () => (await fetch("data:,taken", streamed())).text(),
  "fetch-request-body-stream": async () => (await fetch(new Request("data:,taken", streamed()))).text(),

  // A page can tell that keepalive was kept only by its limit of 64 KiB.
  "fetch-keepalive-too-large": () =>
    ending(fetch(lab("echo"), { method: "POST", body: "x".repeat(100_000), keepalive: true })),

  async "fetch-body-read-at-call"() {
    const init = { method: "POST", headers: { "x-lab-a": "before" }, body: new URLSearchParams("a=before") };
    const call = fetch(lab("echo"), init);
    init.headers["x-lab-a"] = "after";
    init.body.set("a", "after");
    return echoed(call);
  },

  async "fetch-methods"() {
    const arrived = [];
    for (const method of ["get", "HEAD", "post", "PUT", "PATCH", "delete", "OPTIONS"]) {
      const url = lab("echo");
      await fetch(url, { method });
      arrived.push((await seen(url))[0].method);
    }
    return arrived;
  },

  "fetch-headers-standard"() {
    const headers = { accept: "application/x-lab", authorization: "Bearer lab", "content-type": "application/json" };
    return echoed(fetch(lab("echo"), { method: "POST", headers, body: "{}" }), Object.keys(headers));
  },

  async "fetch-headers-own-baggage"() {
    const { headers } = await (await fetch(lab("echo"), { headers: { baggage: "lab=kept" } })).json();
    return String(headers.baggage).includes("lab=kept");
  },

  ...each("fetch-credentials", CALLS, (call) =>
    withCookie(async () => {
      const cookies = async (/** @type {RequestCredentials | undefined} */ credentials) =>
        labCookies((await (await call(lab("echo"), { credentials })).json()).headers.cookie);
      return { default: await cookies(undefined), omit: await cookies("omit"), include: await cookies("include") };
    }),
  ),

  ...each("fetch-options", CALLS, async (call) => {
    const { headers } = await (
      await call(lab("echo"), { cache: "reload", mode: "same-origin", referrer: "/from" })
    ).json();
    return { cache: headers["cache-control"], mode: headers["sec-fetch-mode"], referrer: plain(headers.referer ?? "") };
  }),

  "fetch-referrer-policy": () => echoed(fetch(lab("echo"), { referrerPolicy: "no-referrer" }), ["referer"]),

  async "fetch-this"() {
    const detached = fetch;
    return { none: await ending(detached(lab("echo"))), window: await ending(window.fetch(lab("echo"))) };
  },

  async "fetch-sent-once"() {
    const [fine, failing] = [lab("echo"), lab("reply", { status: 500 })];
    for (const url of [fine, failing]) await (await fetch(url, post())).text();
    return { fine: (await seen(fine)).length, failing: (await seen(failing)).length };
  },

  async "fetch-sent-again"() {
    const url = lab("echo");
    await (await fetch(url)).text();
    await (await fetch(url)).text();
    return (await seen(url)).length;
  },

  async "fetch-concurrent"() {
    const answers = await Promise.all(
      ["a", "b", "c"].map((body) => echoed(fetch(lab("echo"), { method: "POST", body }))),
    );
    return answers.map(({ body }) => body);
  },

  async "fetch-keeps-init"() {
    const headers = { "x-lab-a": "1" };
    const init = { method: "post", headers, body: TEXT };
    await fetch(lab("echo"), init);
    return {
      members: Object.keys(init),
      method: init.method,
      sameHeaders: init.headers === headers,
      names: Object.keys(headers),
    };
  },

  async "fetch-keeps-headers"() {
    const [instance, pairs] = [HEADERS.instance(), HEADERS.pairs()];
    for (const headers of [instance, pairs]) await fetch(lab("echo"), { headers });
    return { instance: [...instance.keys()], pairs: pairs.map((/** @type {string[]} */ [name]) => name) };
  },

  async "fetch-keeps-request"() {
    const request = new Request(lab("echo"), { headers: { "x-lab-a": "1" } });
    await (await fetch(request)).text();
    return { headers: [...request.headers.keys()], again: await ending(fetch(request)) };
  },

  async "fetch-keeps-body"() {
    const [data, buffer] = [form(), BODIES["array-buffer"]()];
    for (const body of [data, buffer]) await fetch(lab("echo"), { method: "POST", body });
    return { formData: [...data.keys()], buffer: [...new Uint8Array(buffer)] };
  },

  async "fetch-request-clone"() {
    const request = new Request(lab("echo"), post());
    const sent = await echoed(fetch(request.clone()));
    return { ...sent, original: await request.text() };
  },

  ...each("fetch-abort-before", CALLS, async (call) => {
    const url = lab("echo");
    const result = await ending(call(url, { ...post(), signal: AbortSignal.abort() }));
    return { result, arrived: (await seen(url, 0)).map((echo) => summary(echo)) };
  }),

  ...each("fetch-abort-waiting", CALLS, async (call) => {
    const [url, controller] = [lab("stream", { hold: 1 }), new AbortController()];
    const result = ending(call(url, { signal: controller.signal }));
    await seen(url);
    controller.abort();
    const closed = await hungUp(url);
    await order(url, "end");
    return { result: await result, closed };
  }),

  async "fetch-abort-during-body"() {
    const [url, controller] = [lab("stream", { text: "first" }), new AbortController()];
    const result = ending((await fetch(url, { signal: controller.signal })).text());
    controller.abort();
    const closed = await hungUp(url);
    await order(url, "end");
    return { result: await result, closed };
  },

  async "fetch-abort-after-end"() {
    const controller = new AbortController();
    const text = await (await fetch(lab("reply", { text: TEXT }), { signal: controller.signal })).text();
    controller.abort();
    return { text };
  },

  async "fetch-abort-reason"() {
    const [reason, controller] = [Object.freeze({ why: "left" }), new AbortController()];
    const call = fetch(lab("stream", { hold: 1 }), { signal: controller.signal });
    controller.abort(reason);
    return { same: (await reasonOf(call)) === reason };
  },

  "fetch-abort-timeout": () => ending(fetch(lab("stream", { hold: 1 }), { signal: AbortSignal.timeout(10) })),
};
