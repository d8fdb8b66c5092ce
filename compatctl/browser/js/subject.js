// Runs before any script of the page, in the page's own realm, and tells what the subject replaced and reported.
// It replaces no API itself. What is compared is read by observer.js, which the subject cannot reach.
import { json } from "./json.js";

const WATCHED = {
  "": `fetch XMLHttpRequest WebSocket EventSource Request Response Headers Worker Promise Date MutationObserver
    setTimeout setInterval clearTimeout clearInterval requestAnimationFrame requestIdleCallback queueMicrotask`,
  "XMLHttpRequest.prototype": "open send abort setRequestHeader addEventListener removeEventListener",
  "WebSocket.prototype": "send close",
  "EventTarget.prototype": "addEventListener removeEventListener dispatchEvent",
  "Storage.prototype": "getItem setItem removeItem clear",
  "Promise.prototype": "then",
  "Function.prototype": "toString",
  history: "pushState replaceState",
  navigator: "sendBeacon",
  console: "log info warn error debug",
  JSON: "parse stringify",
};
const page = /** @type {Record<string, any>} */ (globalThis);

/** @type {[name: string, read: () => unknown][]} */
const APIS = Object.entries(WATCHED).flatMap(([owner, members]) =>
  members.split(/\s+/).map((member) => {
    const [first, second] = owner.split(".");
    const holder = () => (second ? page[first]?.[second] : first ? page[first] : page);
    return /** @type {[string, () => unknown]} */ ([owner ? `${owner}.${member}` : member, () => holder()?.[member]]);
  }),
);

function currentApis() {
  /** @type {Record<string, unknown>} */
  const apis = {};
  for (let at = 0; at < APIS.length; at++) apis[APIS[at][0]] = APIS[at][1]();
  return apis;
}

/** A probe that throws says that the subject is not ready, and why. @param {"state" | "busy" | "report"} question */
function askProbe(question) {
  try {
    return page.__compatProbe?.[question]();
  } catch (error) {
    return question === "report" ? { state: "failed", reason: `its probe threw ${error}` } : undefined;
  }
}

/** Its function, getter or setter, which is not called. @param {string} path */
function memberAt(path) {
  const names = path.replace(/^(window|globalThis)\./, "").split(".");
  const last = String(names.pop());
  for (let holder = names.reduce((outer, name) => outer?.[name], page); holder; holder = Object.getPrototypeOf(holder)) {
    const member = Object.getOwnPropertyDescriptor(holder, last);
    if (member) return member;
  }
  return undefined;
}

/** @param {string | null} globalName @param {string[]} members More to watch. @param {string | null} scriptTag */
export function watchSubject(globalName, members, warmUpMs = 0, scriptTag = null) {
  for (const path of members.filter((each) => APIS.every(([name]) => name !== each))) {
    const native = memberAt(path);
    APIS.push([path, (now = memberAt(path)) => now?.value ?? (now?.get === native?.get ? now?.set : now?.get)]);
  }
  const natives = currentApis();
  /** @type {Record<string, Record<string, unknown>>} */
  const marks = {};

  // It is the page's first script, and has no marks of ours around it. Zone.js and the like will wrap the same members.
  const markScriptTag = (/** @type {any} */ { target }) => {
    if (target.src === scriptTag && !marks.after) Object.assign(marks, { before: natives, after: currentApis() });
  };
  if (scriptTag) document.addEventListener("load", markScriptTag, true);

  function account() {
    const apis = currentApis();
    const { before, after } = marks;
    /** @type {string[][]} */
    const [replaced, rewrapped] = [[], []];
    for (let at = 0; at < APIS.length; at++) {
      const name = APIS[at][0];
      if (apis[name] === natives[name]) continue;
      replaced[replaced.length] = name;
      const isItsDoing = before && (before[name] !== after?.[name] || (before[name] !== natives[name] && before[name] !== apis[name]));
      if (isItsDoing) rewrapped[rewrapped.length] = name;
    }
    const has_global = globalName !== null && page[globalName] !== undefined;
    const activity = { loaded: after !== undefined, replaced, rewrapped, has_global };
    return { activity, probe: askProbe("report") ?? null, config_read: page.__compatConfigRead === true };
  }

  /** A page that was loaded again has no such mark. */
  function sinceEdit() {
    const { edit, before } = marks;
    const apis = currentApis();
    const patched_again = Object.keys(edit ?? {}).filter((name) => edit[name] !== natives[name] && edit[name] !== apis[name]);
    return { reloaded: !edit, started_again: Boolean(edit) && before !== marks.firstStart, patched_again };
  }

  const reader = {
    natives,
    /** As JSON, by each one's global name. */
    configs: {},
    /** What the subject's entry exports, each time that it runs. */
    entries: [],
    warmUpMs,
    json,
    account,
    /** @param {string} moment */
    mark: (moment) => void (marks[moment] = currentApis()),
    beforeEdit: () => void Object.assign(marks, { edit: currentApis(), firstStart: marks.before }),
    sinceEdit,
    state: () => askProbe("state") ?? "ready",
    isBusy: () => Boolean(askProbe("busy")),
  };
  Object.defineProperty(page, "__compat", { value: reader });
}
