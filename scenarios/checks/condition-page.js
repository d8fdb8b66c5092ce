// A classic script for a frame or a worker. It sets a condition up, starts the subject in it, does what any app does,
// and posts what came of that. The control's has no subject to start.
{
  const scope = /** @type {any} */ (globalThis);
  const isWorker = !("document" in scope);
  const own = isWorker ? null : /** @type {HTMLScriptElement} */ (document.currentScript);
  /** @type {{ condition: string, subjects: string[], configs: Record<string, string>, base: string, settleMs: number }} */
  const { condition, subjects, configs, base, settleMs } = JSON.parse(own?.dataset.setup ?? scope.name);
  const [nativeTimeout, post] = [setTimeout.bind(scope), isWorker ? postMessage.bind(scope) : (/** @type {unknown} */ data) => parent.postMessage(data, "*")];
  const wait = (ms = 0) => new Promise((resolve) => nativeTimeout(resolve, ms));
  const [uncaught, violations] = [new Set(), new Set()];
  const told = (/** @type {any} */ error) => (error?.name ? `${error.name}: ${error.message}` : `${error}`).replace(/\w+:\/\/\S+/g, "an address");
  const echo = (/** @type {string} */ name) => `${base}/lab/echo/${condition}-${name}?cors=any`;
  /** @type {Record<string, () => unknown>} */
  const tasks = {};

  for (const name in configs) scope[name] = JSON.parse(configs[name]);
  addEventListener("error", (event) => uncaught.add(told(event.error ?? event.message)));
  addEventListener("unhandledrejection", (event) => uncaught.add(`in promise: ${told(event.reason)}`));
  addEventListener("securitypolicyviolation", (event) => violations.add(event.effectiveDirective));

  /** @param {string} name */
  const refuse = (name) => () => {
    throw new DOMException("The browser refuses.", name);
  };

  /** @type {Record<string, () => void>} */
  const BEFORE = {
    "storage-blocked"() {
      for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(scope, name, { get: refuse("SecurityError") });
      Object.defineProperty(document, "cookie", { get: () => "", set() {} });
      IDBFactory.prototype.open = refuse("SecurityError");
    },
    "storage-full"() {
      Storage.prototype.setItem = refuse("QuotaExceededError");
    },
    // The page around this one has started the subject too, so its keys are there to be spoiled.
    "storage-junk"() {
      const [{ getItem }, cookie] = [Storage.prototype, Object.getOwnPropertyDescriptor(Document.prototype, "cookie")];
      const junk = ['{"a":', "null", "%zz", "[]"];
      const junkFor = (/** @type {string} */ key) => junk[(key.length + Number(own?.dataset.round)) % junk.length];
      Storage.prototype.getItem = function (key) {
        return key === "app" ? getItem.call(this, key) : junkFor(`${key}`);
      };
      const spoiled = () => `${cookie?.get?.call(document).replace(/([^=; ]+)=[^;]*/g, (/** @type {string} */ _, /** @type {string} */ key) => `${key}=${junkFor(key)}`)}; bare; odd=%zz`;
      Object.defineProperty(document, "cookie", { get: spoiled, set() {} });
    },
  };

  tasks.fetch = async () => (await (await fetch(echo("fetch"), { method: "POST", body: "from the app" })).json()).body;
  tasks.xhr = () =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("POST", echo("xhr"));
      request.addEventListener("loadend", () => resolve(request.status));
      request.send("from the app");
    });
  tasks.timer = () => new Promise((resolve) => setTimeout(resolve, 0, "ran"));
  if (!isWorker) {
    tasks.click = () => {
      const button = document.body.appendChild(document.createElement("button"));
      let clicks = 0;
      button.addEventListener("click", () => (button.textContent = `${++clicks}`));
      button.click();
      return button.textContent;
    };
    // Made as a strict policy wants it, so that any violation is the subject's.
    tasks.elements = async () => {
      const add = (/** @type {string} */ tag, /** @type {Node} */ parent = document.body) => /** @type {any} */ (parent.appendChild(document.createElement(tag)));
      const [stage, sheet] = [add("div"), new CSSStyleSheet()];
      for (const tag of ["a", "img", "video", "select", "textarea", "dialog", "iframe"]) add(tag, stage);
      add("canvas", stage).getContext("2d").fillRect(0, 0, 4, 4);
      sheet.insertRule("p { color: red }");
      add("p", Object.assign(add("div", stage).attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] }));
      add("input", add("form", stage)).dispatchEvent(new Event("input", { bubbles: true }));
      await wait(settleMs);
      return stage.outerHTML;
    };
    tasks.history = () => (history.pushState("from the app", "", "#moved"), [history.state, location.hash]);
    tasks.storage = () => (sessionStorage.setItem("app", "kept"), sessionStorage.getItem("app"));
  }

  async function work() {
    await wait(settleMs);
    /** @type {Record<string, unknown>} */
    const results = {};
    for (const name in tasks) {
      try {
        results[name] = await tasks[name]();
      } catch (error) {
        results[name] = `throws ${Object(error).name}`;
      }
    }
    await wait(settleMs);
    post({ condition: { ...results, uncaught: [...uncaught].toSorted(), violations: [...violations].toSorted() } });
  }

  BEFORE[condition]?.();
  if (isWorker) {
    try {
      scope.importScripts(...subjects);
    } catch (error) {
      uncaught.add(told(error));
    }
    work();
  } else {
    document.documentElement.style.opacity = "0";
    addEventListener("load", work);
  }
}
