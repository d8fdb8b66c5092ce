// Starts the subject again, in a frame or a worker that has one of the conditions of real sites.
import { attached, lab, later } from "./lab.js";

const PAGE_SCRIPT = new URL("condition-page.js", import.meta.url).pathname;
const SETTLE_MS = 150;
/** Long enough for a library that works off a queue once a second. */
const QUEUE_MS = 1200;
const POLICIES = {
  "strict-csp": "default-src 'self'; script-src 'nonce-lab' 'strict-dynamic'; worker-src 'self'; connect-src 'self' https:; object-src 'none'; base-uri 'none'",
  "trusted-types": "require-trusted-types-for 'script'",
};
// Each hides the form's own member of that name.
const FIELD_NAMES = `name id action method target title type value length elements submit reset className tagName nodeName
  children attributes style dataset matches getAttribute`.split(/\s+/);
// These make a form look like a shadow root, a link, a field or a window. A library that the others stop would never come to them.
const MISLEADING_NAMES = "host mode href src text data content form checked location document".split(" ");

const { natives, configs } = Reflect.get(globalThis, "__compat");
const nativeFetch = natives.fetch.bind(globalThis);
/** @type {string[]} */
let subjects = [];
const quoted = (/** @type {string} */ text) => text.replace(/[&"<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @param {string} condition */
function setupOf(condition) {
  return JSON.stringify({ condition, subjects, configs, base: location.origin, settleMs: SETTLE_MS });
}

/** @param {EventTarget} target @param {() => unknown} source @returns {Promise<object>} */
function resultFrom(target, source) {
  return new Promise((resolve) =>
    target.addEventListener("message", (/** @type {any} */ event) => event.source === source() && event.data?.condition && resolve(event.data.condition)),
  );
}

/** @param {string} condition @param {string} name */
async function writesUnder(condition, name) {
  return (await (await nativeFetch(`/lab/seen/${condition}-${name}?count=0&forget`)).json()).length;
}

/** @param {string} condition @param {Record<string, string>} attributes */
async function inFrame(condition, attributes = {}, round = 0) {
  const starts = condition === "started-twice" ? 2 : 1;
  const scripts = Array.from({ length: starts }, () => subjects).flat().map((src) => `<script nonce="lab" src="${quoted(src)}"></script>`);
  const setup = `<script nonce="lab" src="${PAGE_SCRIPT}" data-round="${round}" data-setup="${quoted(setupOf(condition))}"></script>`;
  const policy = Reflect.get(POLICIES, condition);
  const address = lab("page", { header: policy ? [`content-security-policy:${policy}`] : [] });
  await nativeFetch(address, { method: "PUT", body: `<!doctype html><title>Frame</title>${setup}<body><p>An app</p>${scripts.join("")}` });
  const frame = document.createElement("iframe");
  // It is not shown, since for how long it would be depends on the machine.
  for (const [name, value] of Object.entries({ ...attributes, style: "opacity: 0", src: address })) frame.setAttribute(name, value);
  const result = await attached(frame, () => resultFrom(window, () => frame.contentWindow));
  return { ...result, writes: [await writesUnder(condition, "fetch"), await writesUnder(condition, "xhr")] };
}

async function inWorker() {
  const worker = new Worker(PAGE_SCRIPT, { name: setupOf("worker") });
  try {
    return await resultFrom(worker, () => null);
  } finally {
    worker.terminate();
  }
}

/** Each key holds junk of each kind in turn. */
async function withJunk() {
  const rounds = await Promise.all([0, 1, 2, 3].map((round) => inFrame("storage-junk", {}, round)));
  return { ...rounds[0], writes: undefined, uncaught: [...new Set(rounds.flatMap((each) => Object(each).uncaught))].toSorted() };
}

/** @param {string[]} names @param {import("./lab.js").Tools} tools */
async function withFieldNames(names, { user }) {
  const form = document.createElement("form");
  const fields = names.map((name) => Object.assign(document.createElement("input"), { name, value: "1", size: 1 }));
  const button = Object.assign(document.createElement("button"), { textContent: "Send" });
  // As React's do, the elements hold data that refers to themselves.
  for (const element of [form, ...fields]) Object.assign(element, { frameworkData: { element } });
  /** @type {string[]} */
  const sent = [];
  form.addEventListener("submit", (event) => (event.preventDefault(), sent.push(`${new URLSearchParams(Object(new FormData(form)))}`)));
  form.append(...fields, button);
  return attached(form, async () => {
    await later(SETTLE_MS);
    button.textContent = "Send now";
    const events = [await user.click(fields[0]), await user.press(fields[0], "a", "Enter"), await user.click(button)];
    await later(QUEUE_MS);
    return { events, sent };
  });
}

/** @type {import("./lab.js").Checks} */
const checks = {
  ...Object.fromEntries(
    ["storage-blocked", "storage-full", "strict-csp", "trusted-types", "started-twice"].map((condition) => [condition, () => inFrame(condition)]),
  ),
  "storage-junk": withJunk,
  "sandboxed-frame": () => inFrame("sandboxed-frame", { sandbox: "allow-scripts" }),
  "hidden-frame": () => inFrame("hidden-frame", { hidden: "" }),
  worker: inWorker,
  async "form-field-names"(tools) {
    const misleading = await withFieldNames(MISLEADING_NAMES, tools);
    return { ...(await withFieldNames(FIELD_NAMES, tools)), misleading };
  },
};

export default Object.fromEntries(
  Object.entries(checks).map(([name, check]) => {
    /** @param {import("./lab.js").Tools} tools */
    async function withSubjects(tools) {
      subjects = await tools.library.scripts();
      return check(tools);
    }
    return [`condition-${name}`, Object.assign(withSubjects, { seconds: 12 })];
  }),
);
