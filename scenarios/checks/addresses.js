// Each API that takes an address must resolve it as the browser does, and must not choke on one that the browser accepts.
import { TEXT, absolute, each, echoed, ending, lab, post, seen, summary } from "./lab.js";
import { withCookie, withFrame, xhr, xhrEchoed } from "./lab.js";

/** Each sends one request to `address`, which the lab knows as `path`. @type {Record<string, (address: string, path: string) => Promise<unknown>>} */
const SENDERS = {
  fetch: (address) => echoed(fetch(address)),
  "fetch-request": (address) => echoed(fetch(new Request(address))),
  xhr: (address) => xhrEchoed(xhr("GET", address)),
  beacon: async (address, path) => navigator.sendBeacon(address, TEXT) && summary((await seen(path))[0]),
};

/** Runs a task while relative addresses resolve against the lab's echo. @template T @param {() => Promise<T>} task */
async function withBase(task) {
  const base = Object.assign(document.createElement("base"), { href: "/lab/echo/" });
  document.head.prepend(base);
  try {
    return await task();
  } finally {
    base.remove();
  }
}

const echo = () => absolute(lab("echo")).href;

/** None of these is an instance of the page's own classes. @type {Record<string, (realm: typeof globalThis) => Promise<Response>>} */
const FROM_FRAME = {
  request: (realm) => fetch(new realm.Request(echo(), post())),
  url: (realm) => fetch(new realm.URL(echo()), post()),
  headers: (realm) => fetch(echo(), { headers: new realm.Headers({ "x-lab-a": "1" }) }),
  body: (realm) => fetch(echo(), { method: "POST", body: new realm.URLSearchParams({ a: TEXT }) }),
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("address-base", SENDERS, (send) => {
    const path = lab("echo");
    return withBase(() => send(path.replace("/lab/echo/", ""), path));
  }),

  // decodeURIComponent throws on both values.
  ...each("address-stray-percent", SENDERS, (send) => {
    const path = `${lab("echo")}?a=100%&b=%E9`;
    return send(path, path);
  }),

  ...each("cookie-stray-percent", SENDERS, (send) => {
    const path = lab("echo");
    return withCookie(() => send(path, path), "100%");
  }),

  "address-empty": async () => ({
    fetch: await ending(fetch("", { method: "HEAD" })),
    xhr: (await xhr("HEAD", "")).status,
  }),

  "address-local-xhr": async () => ({
    data: (await xhr("GET", "data:text/plain,inline")).responseText,
    blob: (await xhr("GET", URL.createObjectURL(new Blob([TEXT])))).responseText,
  }),

  ...each("fetch-from-frame", FROM_FRAME, (call) => withFrame((realm) => echoed(call(realm)))),
};
