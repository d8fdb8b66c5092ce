// Learns what follows a click on each control, and reports when it is absent.
/** @import { Bus, Store } from "./types.js" */
import { cancel, later, stored } from "./native.js";
import { controlOf } from "./observe/gestures.js";

const STORAGE_KEY = "genclass:learn";
const [IN_ONE_LOAD, OVER_SESSIONS, SESSIONS, SHARE] = [8, 20, 3, 0.95];
const [QUIET_MS, ANSWER_MS] = [700, 3000];

/** @typedef {{of: number, sessions: number, seen: Record<string, number>}} Tally */
/** @typedef {{route: string, action: string, seen: Set<string>, open: Set<number>}} Flow */

/** @param {Element} control */
const nameOf = (control) => control.getAttribute("data-testid") || control.id || `${control.localName} ${control.textContent?.slice(0, 40)}`;

/** @returns {Record<string, Tally>} */
function loadTallies() {
  try {
    return { ...JSON.parse(stored(STORAGE_KEY) ?? "{}") };
  } catch {
    return {};
  }
}

/** Returns a function that judges a finished flow, then learns from it. @param {Bus} bus @param {boolean} persist */
function createMemory(bus, persist) {
  /** @type {Record<string, Tally>} */
  const thisLoad = {};
  const allLoads = persist ? loadTallies() : {};
  return (/** @type {Flow} */ { route, action, seen }) => {
    const key = `${route} ${action}`;
    const here = (thisLoad[key] ??= { of: 0, sessions: 1, seen: {} });
    const ever = (allLoads[key] ??= { of: 0, sessions: 0, seen: {} });
    // One page load is enough only when nothing is stored.
    const isKnown = persist ? ever.of >= OVER_SESSIONS && ever.sessions >= SESSIONS : here.of >= IN_ONE_LOAD;
    const learned = persist ? ever : here;
    for (const [kind, times] of Object.entries(isKnown ? learned.seen : {})) {
      if (seen.has(kind) || times / learned.of < SHARE) continue;
      const message = `No ${kind} followed ${action}, as it did ${times} of ${learned.of} times.`;
      bus.emit("expectation", { kind, route, action, seen: times, of: learned.of, message });
    }
    if (here.of === 0) ever.sessions++;
    for (const tally of [here, ever]) {
      tally.of++;
      for (const kind of seen) tally.seen[kind] = (tally.seen[kind] ?? 0) + 1;
    }
    try {
      if (persist) localStorage.setItem(STORAGE_KEY, JSON.stringify(allLoads));
    } catch {
      // Without storage it learns nothing that lasts.
    }
  };
}

/** @param {Bus} bus @param {boolean} persist @param {() => Store[]} stores */
export function learnFlows(bus, persist, stores) {
  const judge = createMemory(bus, persist);
  /** @type {Flow | null} */
  let flow = null;
  /** @type {ReturnType<typeof later> | undefined} */
  let timer;

  function finish() {
    if (flow) judge(flow);
    flow = null;
  }

  /** @param {string} [kind] */
  function saw(kind) {
    if (!flow) return;
    if (kind) flow.seen.add(kind);
    cancel(timer);
    timer = later(finish, flow.open.size > 0 ? ANSWER_MS : QUIET_MS);
  }

  /** @param {Event} event */
  function begin(event) {
    const control = controlOf(event);
    if (!control) return;
    // A flow that is cut short while it waits for an answer shows nothing.
    if (flow?.open.size === 0) finish();
    flow = { route: location.pathname, action: nameOf(control), seen: new Set(), open: new Set() };
    saw();
  }

  addEventListener("click", begin, { capture: true, passive: true });
  addEventListener("pagehide", () => flow?.open.size === 0 && finish());
  // GenClass sees a write only in a store that it has discovered.
  const noteWrite = () => flow && stores().length > 0 && flow.seen.add("write");
  new MutationObserver(noteWrite).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  bus.on("event", ({ kind, op, data }) => {
    if (kind === "nav") saw("navigation");
    if (kind === "op.end" && flow?.open.delete(op)) saw(data.ok ? "response" : undefined);
    if (kind !== "op.start" || data.kind === "ws" || !flow) return;
    flow.open.add(op);
    saw(flow.seen.has("response") ? "follow-up" : "request");
  });
}
