// Storage, messaging, the console, and the parts of the DOM that session recorders patch.
import { TEXT, attached, bytes, each, labCookies, next, thrown, withCookie } from "./lab.js";

/** @param {Storage} storage */
function storageRules(storage) {
  const ownKeys = () =>
    Object.keys(storage)
      .filter((key) => key.startsWith("lab-"))
      .toSorted();
  storage.setItem("lab-text", TEXT);
  storage["lab-number"] = 1;
  const result = {
    isStorage: storage instanceof Storage,
    item: storage.getItem("lab-text"),
    property: storage["lab-number"],
    missing: storage.getItem("lab-none"),
    keys: ownKeys(),
    overQuota: thrown(() => storage.setItem("lab-large", "x".repeat(11_000_000))),
  };
  storage.removeItem("lab-text");
  delete storage["lab-number"];
  return { ...result, left: ownKeys() };
}

/** Values that break a careless serialiser. */
function awkwardValues() {
  /** @type {Record<string, unknown>} */
  const circular = { password: "kept" };
  circular.self = circular;
  const { proxy: revoked, revoke } = Proxy.revocable({}, {});
  revoke();
  return {
    circular,
    bare: Object.create(null),
    symbol: Symbol("lab"),
    bigint: 1n,
    frozen: Object.freeze([{}]),
    none: null,
    // What a state library leaves behind of a finished draft.
    revoked,
    throwing: {
      get value() {
        throw new Error("a getter that a check logged was read");
      },
    },
  };
}

/** @type {import("./lab.js").Checks} */
export default {
  ...each("storage", { local: () => localStorage, session: () => sessionStorage }, (storage) =>
    storageRules(storage()),
  ),
  "storage-cookie": async () => ({
    set: await withCookie(async () => labCookies(document.cookie)),
    left: labCookies(document.cookie),
  }),

  async "storage-indexed-db"() {
    const opening = indexedDB.open("lab");
    opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("rows").put(bytes(), "key"));
    await next(opening, "success");
    const reading = opening.result.transaction("rows").objectStore("rows").get("key");
    await next(reading, "success");
    opening.result.close();
    return [...reading.result];
  },

  async "message-window"() {
    const { port1, port2 } = new MessageChannel();
    /** @type {Promise<MessageEvent>} */
    const arrived = new Promise((resolve) => addEventListener("message", (event) => event.data?.lab && resolve(event)));
    postMessage({ lab: new Set([1]) }, location.origin, [port2]);
    const { data, source, ports } = await arrived;
    const answer = next(port1, "message");
    port1.start();
    ports[0].postMessage(TEXT, []);
    return { data: [...data.lab], fromWindow: source === window, overPort: (await answer).data };
  },

  async "message-broadcast"() {
    const [sender, receiver] = [new BroadcastChannel("lab"), new BroadcastChannel("lab")];
    const arrived = next(receiver, "message");
    sender.postMessage({ text: TEXT });
    const { data } = await arrived;
    for (const channel of [sender, receiver]) channel.close();
    return { data, name: sender.name };
  },

  async "message-worker"() {
    const worker = new Worker(new URL("echo-worker.js", import.meta.url), { type: "module", name: "lab" });
    const { buffer } = bytes();
    worker.postMessage(buffer, [buffer]);
    const transferred = buffer.byteLength === 0;
    const { data } = await next(worker, "message");
    worker.terminate();
    return { transferred, ...data };
  },

  "console-arguments"() {
    const values = awkwardValues();
    /** @param {unknown} value */
    const log = (value) =>
      thrown(() => [console.debug, console.log, console.info, console.warn].forEach((write) => write("lab", value)));
    const results = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, log(value)]));
    return { ...results, unchanged: values.circular.self === values.circular && values.circular.password === "kept" };
  },

  "console-no-arguments": () =>
    thrown(() => [console.log, console.table, console.dir, console.group, console.groupEnd].map((write) => write())),

  "dom-tree": () =>
    attached(document.createElement("div"), (parent) => {
      const [a, b, c] = ["a", "b", "i"].map((tag) => document.createElement(tag));
      const returned = [
        parent.appendChild(a),
        parent.insertBefore(b, a),
        parent.replaceChild(c, a),
        parent.removeChild(b),
      ];
      return {
        returned: returned.map((node) => node?.nodeName),
        children: [...parent.children].map(({ nodeName }) => nodeName),
        notAChild: thrown(() => parent.removeChild(a)),
        customised: document.createElement("p", { is: "lab-paragraph" }).outerHTML,
      };
    }),

  "dom-mutation-observer": () =>
    attached(document.createElement("div"), (element) => {
      const heard = new Promise((resolve) => {
        const observer = new MutationObserver((records, given) => {
          observer.disconnect();
          resolve({ types: records.map(({ type }) => type), sameObserver: given === observer });
        });
        observer.observe(element, { childList: true, attributeFilter: ["title"] });
      });
      element.title = "a";
      element.append("text");
      return heard;
    }),

  "dom-input": () =>
    attached(document.createElement("input"), (input) => {
      let events = 0;
      for (const type of ["input", "change"]) input.addEventListener(type, () => (events += 1));
      Object.assign(input, { type: "password", value: TEXT, checked: true });
      // React tracks a field through this descriptor.
      const { get, set, configurable } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value") ?? {};
      return { value: get?.call(input), checked: input.checked, events, setter: typeof set, configurable };
    }),

  "dom-shadow-root": () =>
    attached(document.createElement("div"), (host) => {
      const root = host.attachShadow({ mode: "closed" });
      return {
        mode: root.mode,
        hidden: host.shadowRoot === null,
        again: thrown(() => host.attachShadow({ mode: "open" })),
      };
    }),

  "dom-custom-element"() {
    class LabElement extends HTMLElement {
      connections = 0;
      connectedCallback() {
        this.connections += 1;
      }
    }
    customElements.define("lab-element", LabElement);
    return attached(new LabElement(), ({ connections }) => ({
      connections,
      same: customElements.get("lab-element") === LabElement,
    }));
  },

  "dom-style-sheet": () =>
    attached(document.createElement("style"), ({ sheet }) => {
      const indexes = [sheet?.insertRule(".lab-a { top: 0 }"), sheet?.insertRule(".lab-b { top: 0 }", 1)];
      sheet?.deleteRule(0);
      return {
        indexes,
        rules: [...(sheet?.cssRules ?? [])].map(({ cssText }) => cssText),
        bad: thrown(() => sheet?.insertRule("{")),
      };
    }),

  "dom-canvas": () =>
    attached(Object.assign(document.createElement("canvas"), { width: 1, height: 1 }), (canvas) => {
      const context = canvas.getContext("2d", { willReadFrequently: true });
      Object.assign(context ?? {}, { fillStyle: "#f00" });
      context?.fillRect(0, 0, 1, 1);
      return {
        fill: context?.fillStyle,
        options: context?.getContextAttributes().willReadFrequently,
        same: canvas.getContext("2d") === context,
      };
    }),

  "performance-marks"() {
    const mark = performance.mark("lab", { detail: 1 });
    return { detail: mark.detail, kept: performance.getEntriesByName("lab").length };
  },
};
