// Faults of GenClass's own releases, which tests turn on by name with `standinBugs` to see that the checks catch them.
/** @import { Bug } from "./types.js" */
/** @import { Calls } from "./calls.js" */
import { later } from "./native.js";
import { wrap } from "./observe/wrap.js";

const COPY_READ_MS = 1000;

/** @type {Record<Bug, (calls: Calls) => void>} */
export const BUGS = {
  "second-send": (calls) =>
    wrap(XMLHttpRequest.prototype, "send", (send, args) => {
      try {
        send(args);
      } catch {
        // The error is swallowed, and one call stays in inflight() for good.
        calls.begin({ kind: "xhr", method: "?", url: null, gesture: null });
      }
    }),

  "header-iterator": () =>
    wrap(globalThis, "fetch", (send, args) => {
      args[1]?.headers?.forEach?.(() => {});
      return send(args);
    }),

  "form-id": () =>
    addEventListener("submit", (event) => event.isTrusted && /** @type {Element} */ (event.target).id.trim(), true),

  "late-cancel": () =>
    wrap(globalThis, "fetch", (send, args) =>
      send(args).then((/** @type {Response} */ response) => {
        const copy = response.clone().body;
        later(() => copy?.cancel().catch(() => {}), COPY_READ_MS);
        return response;
      }),
    ),
};
