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

  /** Another library's wrappers and handlers, each of which must go on hearing of the app's calls. */
  function wrapAsAnotherLibrary() {
    /** @type {Record<string, number>} */
    const heard = {};
    /** @param {any} holder @param {string} name @param {(...args: any[]) => unknown} isTheApps */
    function wrap(holder, name, isTheApps) {
      const earlier = holder[name];
      heard[name] = 0;
      holder[name] = function (/** @type {unknown[]} */ ...args) {
        if (isTheApps(...args)) heard[name] += 1;
        return earlier?.apply(this, args);
      };
    }
    wrap(scope, "fetch", (input) => `${input?.url ?? input}`.includes("/lab/echo/"));
    wrap(XMLHttpRequest.prototype, "open", (_, url) => `${url}`.includes("/lab/echo/"));
    wrap(XMLHttpRequest.prototype, "send", (body) => body === "from the app");
    wrap(History.prototype, "pushState", (state) => state === "from the app");
    wrap(console, "info", (text) => text === "from the app");
    wrap(scope, "onerror", (message) => `${message}`.includes("from the app"));
    wrap(scope, "onunhandledrejection", (event) => event.reason === "from the app");
    wrap(scope, "onpopstate", () => true);
    tasks["other-library"] = async () => {
      console.info("from the app");
      // These two are not the page's errors, which are compared too.
      for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault(), { once: true });
      nativeTimeout(() => {
        throw new Error("from the app");
      });
      const rejected = new Promise((resolve) => addEventListener("unhandledrejection", resolve));
      Promise.reject("from the app");
      dispatchEvent(new PopStateEvent("popstate"));
      await rejected;
      await wait();
      return heard;
    };
  }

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
    "wrapped-before": wrapAsAnotherLibrary,
    "started-late"() {
      const [request, listener] = [new XMLHttpRequest(), () => (calls += 1)];
      let calls = 0;
      request.open("POST", echo("early"));
      addEventListener("early", listener);
      const timer = setTimeout(listener, 60_000);
      tasks["begun-earlier"] = async () => {
        removeEventListener("early", listener);
        clearTimeout(timer);
        dispatchEvent(new Event("early"));
        request.setRequestHeader("content-type", "text/plain");
        await new Promise((resolve) => (request.addEventListener("loadend", resolve), request.send("from the app")));
        return { calls, status: request.status };
      };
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
    tasks.history = () => (history.pushState("from the app", "", "#moved"), [history.state, location.hash]);
    tasks.storage = () => (sessionStorage.setItem("app", "kept"), sessionStorage.getItem("app"));
  }

  async function work() {
    if (condition === "wrapped-after") wrapAsAnotherLibrary();
    await wait(settleMs);
    /** @type {Record<string, unknown>} */
    const results = {};
    const others = ["other-library", "begun-earlier"];
    for (const name of [...Object.keys(tasks).filter((each) => !others.includes(each)), ...others.filter((each) => each in tasks)]) {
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
    addEventListener("load", async () => {
      for (const src of condition === "started-late" ? subjects : []) {
        await new Promise((resolve) => document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: resolve })));
      }
      work();
    });
  }
}
