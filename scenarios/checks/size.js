// Grows one thing about the page by steps of ten, and tells whether the page still keeps up.
import { attached, lab, later, withFrame } from "./lab.js";

/** @typedef {import("./lab.js").Tools} Tools */
/** @typedef {(stage: HTMLElement, count: number) => unknown} Work */

// Times are the main thread's CPU time, to which a busy machine adds little. Both limits rise on a slow machine.
const [FREEZE_MS, STEEP_MS, TIMES_THE_APPS_OWN] = [1000, 500, 8];
const [CAUTION_MS, SETTLE_TICKS, TICK_MS] = [200, 8, 10];
const [MOST_HEAP_MB, MOST_HEADER_BYTES] = [150, 4096];
const [KEEPS_UP, FALLS_BEHIND] = ["keeps up", "freezes"];

/** @param {HTMLElement} parent @param {string} tag */
const add = (parent, tag) => parent.appendChild(parent.ownerDocument.createElement(tag));
/** @param {number} count @param {(nth: number) => unknown} action */
const times = (count, action) => void Array.from({ length: count }, (_, nth) => action(nth));

/** Each with its largest count. @type {Record<string, [number, Work]>} */
const GROWING = {
  rows: [30_000, (stage, count) => times(count, () => (add(stage, "p").innerHTML = "<b>Name</b><i>value</i>"))],
  changes: [
    20_000,
    async (stage, count) => {
      times(100, () => add(stage, "p"));
      await later();
      times(count, (nth) => Object.assign(stage.children[nth % 100], { title: `${nth}`, textContent: `${nth}` }));
    },
  ],
  depth: [500, (stage, count) => times(count, () => (stage = add(stage, "div")))],
  styles: [
    5000,
    (stage, count) => {
      const { sheet } = /** @type {HTMLStyleElement} */ (add(stage, "style"));
      times(count, (nth) => sheet?.insertRule(`.rule-${nth} { color: red }`, nth));
    },
  ],
  listeners: [20_000, (stage, count) => times(count, () => stage.ownerDocument.createElement("p").addEventListener("click", () => {}))],
  text: [2_000_000, (stage, count) => (add(stage, "p").textContent = "some a.b@c text ".repeat(count / 16))],
};

/** The CPU time of some work and of what it sets off, and the longest that the page was blocked. @param {Tools} tools @param {() => unknown} work */
async function costOf({ used }, work) {
  const before = await used();
  let [blockedMs, last] = [0, performance.now()];
  await work();
  for (let tick = 0; tick < SETTLE_TICKS; tick++) {
    await later(TICK_MS);
    [blockedMs, last] = [Math.max(blockedMs, performance.now() - last), performance.now()];
  }
  return Math.min((await used()).cpuMs - before.cpuMs, 2 * blockedMs);
}

/** In a document that no library watches, made by a frame's own functions. @param {Tools} tools @param {Work} work @param {number} count */
const costAlone = (tools, work, count) => withFrame(({ document }) => costOf(tools, () => work(document.implementation.createHTMLDocument().body, count)));

/** @param {Tools} tools @param {number} most @param {Work} work */
async function grown(tools, most, work) {
  const { heapMb } = await tools.used();
  let [count, earlier, memory] = [most / 100, Infinity, "fits"];
  for (;;) {
    const stage = Object.assign(document.createElement("div"), { hidden: true });
    const ms = await attached(stage, async () => {
      const adding = await costOf(tools, () => work(stage, count));
      if ((await tools.used()).heapMb - heapMb > MOST_HEAP_MB) await tools.collectGarbage();
      if ((await tools.used()).heapMb - heapMb > MOST_HEAP_MB) memory = `grows by over ${MOST_HEAP_MB} MB`;
      return Math.max(adding, await costOf(tools, () => stage.replaceChildren()));
    });
    const isSuspect = ms > FREEZE_MS || (ms > STEEP_MS && ms / count > 3 * earlier);
    if (isSuspect && ms > TIMES_THE_APPS_OWN * (await costAlone(tools, work, count))) return { page: FALLS_BEHIND, memory };
    if (count === most) return { page: KEEPS_UP, memory };
    // Ten times as much could block the page for a minute.
    [earlier, count] = [ms / count, Math.min(most, count * (ms > CAUTION_MS ? 3 : 10))];
  }
}

/** Servers refuse a request whose headers pass about 8 KB, and an app needs some of that itself. */
async function headerSize() {
  const { headers } = await (await fetch(lab("echo"))).json();
  const bytes = JSON.stringify({ ...headers, referer: "" }).length;
  return bytes > MOST_HEADER_BYTES ? `over ${MOST_HEADER_BYTES} bytes` : "small";
}

/** @type {import("./lab.js").Checks} */
const checks = {
  ...Object.fromEntries(Object.entries(GROWING).map(([name, [most, work]]) => [name, (/** @type {Tools} */ tools) => grown(tools, most, work)])),
  async requests() {
    for (let nth = 0; nth < 200; nth += 5) await Promise.all([0, 1, 2, 3, 4].map((more) => fetch(`/lab/ping?${nth + more}`)));
    return { headers: await headerSize() };
  },
  async address() {
    const start = location.href;
    history.pushState(null, "", `/${"part/".repeat(600)}?q=${"word+".repeat(600)}`);
    await later(100);
    const headers = await headerSize();
    history.replaceState(null, "", start);
    return { headers };
  },
};

export default Object.fromEntries(Object.entries(checks).map(([name, check]) => [`size-${name}`, Object.assign(check, { seconds: 40 })]));
