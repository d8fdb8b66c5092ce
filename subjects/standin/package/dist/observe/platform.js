// Sockets, event streams, history and storage: watched, never acted on.
/** @import { Bus } from "../types.js" */
/** @import { Calls } from "../calls.js" */
import { now } from "../native.js";
import { wrap } from "./wrap.js";

/** @param {object} from @param {object} to @param {string} except */
function copyMembers(from, to, except) {
  for (const key of Reflect.ownKeys(from)) {
    if (key !== except) Object.defineProperty(to, key, /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(from, key)));
  }
}

/** @param {"WebSocket" | "EventSource"} name @param {Calls} calls */
function subclass(name, calls) {
  const Original = /** @type {any} */ (globalThis[name]);
  class Watched extends Original {
    /** @param {unknown[]} args */
    constructor(...args) {
      super(...args);
      const call = calls.begin({ kind: "ws", method: name, url: URL.parse(Reflect.get(Original.prototype, "url", this)), gesture: null });
      // It is in flight only while it connects.
      for (const type of ["open", "close", "error"]) EventTarget.prototype.addEventListener.call(this, type, () => calls.end(call));
    }
  }
  // Code that lists or patches the class's own members must still find them.
  copyMembers(Original, Watched, "prototype");
  copyMembers(Original.prototype, Watched.prototype, "constructor");
  Object.assign(globalThis, { [name]: Watched });
}

/** @param {Calls} calls @param {Bus} bus */
export function observePlatform(calls, bus) {
  subclass("WebSocket", calls);
  subclass("EventSource", calls);

  /** @param {object} owner @param {string[]} names @param {string} kind */
  function announce(owner, names, kind) {
    for (const name of names) {
      wrap(owner, name, (callOriginal, args) => {
        const result = callOriginal(args);
        bus.emit("event", { t: now(), kind, name });
        return result;
      });
    }
  }
  announce(History.prototype, ["pushState", "replaceState"], "nav");
  announce(Storage.prototype, ["setItem", "removeItem", "clear"], "storage");
  addEventListener("popstate", () => bus.emit("event", { t: now(), kind: "nav", name: "popstate" }));
}
