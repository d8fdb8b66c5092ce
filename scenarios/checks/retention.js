// Makes many things, lets go of them, and counts those that the browser cannot free.
import { lab, later, next, xhr } from "./lab.js";

/** More than a library keeps in its list of recent events. */
const [NODES, REQUESTS, SOCKETS, FRAMES] = [250, 120, 30, 6];
const SETTLE_MS = 400;
/** Before each collection. What a timer of 5 s holds is no leak, and must be free by the last on any machine. */
const PAUSES_MS = [400, 400, 400, 4400, 400];

/** @param {string} html */
const element = (html) => Object.assign(document.createElement("div"), { innerHTML: html });

/** @param {ShadowRootMode} mode */
function host(mode) {
  const made = element("");
  made.attachShadow({ mode }).innerHTML = "<slot></slot>";
  return made;
}

/** @param {Element} target @param {string} type */
const fire = (target, type) => target.dispatchEvent(new Event(type, { bubbles: true }));

/** Each puts something on the stage, and gives what must be freed once it is taken off. @type {Record<string, (stage: Element) => object>} */
const NODE_KINDS = {
  elements: (stage) => stage.appendChild(element("<p>Some <b>text</b></p>")),
  "inner-elements": (stage) => stage.appendChild(element("<p>Some <b>text</b></p>")).children[0],
  "shadow-hosts": (stage) => stage.appendChild(host("open")),
  "closed-shadow-hosts": (stage) => stage.appendChild(host("closed")),
  "nested-shadow-hosts": (stage) => stage.appendChild(host("open")).appendChild(host("open")),
  "listening-elements"(stage) {
    const button = stage.appendChild(document.createElement("button"));
    button.addEventListener("click", () => button.id);
    button.click();
    return button;
  },
  fields(stage) {
    const field = Object.assign(stage.appendChild(document.createElement("input")), { value: "text" });
    for (const type of ["input", "change"]) fire(field, type);
    return field;
  },
  styles: (stage) => stage.appendChild(Object.assign(document.createElement("style"), { textContent: ".none {}" })),
  canvases: (stage) => Object(stage.appendChild(Object.assign(document.createElement("canvas"), { width: 2, height: 2 })).getContext("2d")).canvas,
  "removed-listeners"() {
    const listener = () => {};
    addEventListener("lab-event", listener);
    removeEventListener("lab-event", listener);
    return listener;
  },
  "finished-timers"() {
    const callback = () => {};
    setTimeout(callback);
    return callback;
  },
};

/** @type {Record<string, [count: number, make: (stage: Element, nth: number) => Promise<object>]>} */
const SLOW_KINDS = {
  frames: [FRAMES, async (stage) => stage.appendChild(document.createElement("iframe"))],
  "frame-documents": [
    FRAMES,
    async (stage) => {
      const frame = stage.appendChild(Object.assign(document.createElement("iframe"), { src: lab("reply", { type: "text/html", text: "<p>Inner" }) }));
      await next(frame, "load");
      return Object(frame.contentDocument);
    },
  ],
  "fetch-answers": [
    REQUESTS,
    async (_, nth) => {
      const response = await fetch(`/lab/ping?${nth}`);
      await response.text();
      return response;
    },
  ],
  xhrs: [REQUESTS, (_, nth) => xhr("GET", `/lab/ping?xhr=${nth}`)],
  sockets: [
    SOCKETS,
    async (_, nth) => {
      const socket = new WebSocket(`ws://${location.host}/lab/socket/retained-${nth}`);
      await next(socket, "open");
      socket.close();
      await next(socket, "close");
      return socket;
    },
  ],
};

/** In a function of its own, so that no variable of the check holds what it made. @param {Element} stage */
async function makeAll(stage) {
  /** @type {Record<string, WeakRef<object>[]>} */
  const made = {};
  for (const [kind, make] of Object.entries(NODE_KINDS)) made[kind] = Array.from({ length: NODES }, () => new WeakRef(make(stage)));
  for (const [kind, [count, make]] of Object.entries(SLOW_KINDS)) {
    made[kind] = [];
    for (let nth = 0; nth < count; nth += 6) {
      made[kind].push(...(await Promise.all([0, 1, 2, 3, 4, 5].map(async (more) => new WeakRef(await make(stage, nth + more))))));
    }
  }
  return made;
}

/** @param {import("./lab.js").Tools} tools */
async function retained({ collectGarbage }) {
  const stage = document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
  const made = await makeAll(stage);
  await later(SETTLE_MS);
  stage.replaceChildren();
  const isKept = (/** @type {WeakRef<object>[]} */ all) => all.filter((each) => each.deref()).length > all.length * 0.9;
  for (const pause of PAUSES_MS) {
    if (!Object.values(made).some(isKept)) break;
    await later(pause);
    await collectGarbage();
  }
  stage.remove();
  return Object.fromEntries(Object.entries(made).map(([kind, all]) => [kind, isKept(all) ? "kept in memory" : "freed"]));
}

export default { retained: Object.assign(retained, { seconds: 30 }) };
