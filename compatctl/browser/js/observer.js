// Runs before any script of the page and defines `__compat`, through which the harness reads it.
// It replaces no API of the page, and keeps its own references to those that a subject might replace.

/**
 * @typedef {object} Options
 * @property {string} root
 * @property {Record<string, string>} screen
 * @property {string | null} scriptTag
 * @property {string | null} globalName
 * @property {string | null} overlay
 *
 * @typedef {object} Snapshot
 * @property {string} tag
 * @property {Record<string, string>} [attributes]
 * @property {string} [value]
 * @property {boolean} [checked]
 * @property {boolean} [visible]
 * @property {string[]} [readings]
 * @property {(Snapshot | string)[]} [children]
 */

/** @param {Options} options */
// oxlint-disable-next-line no-unused-vars -- the harness appends the call
function observe(options) {
  const MOST_DEPTH = 60;
  const MOST_ELEMENTS = 20000;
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
  const { stringify } = JSON;
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const NativePromise = Promise;

  function currentApis() {
    /** @type {Record<string, unknown>} */
    const apis = {};
    for (const [owner, members] of Object.entries(WATCHED)) {
      const holder = owner ? owner.split(".").reduce((object, key) => object?.[key], page) : page;
      for (const member of members.split(/\s+/)) apis[owner ? `${owner}.${member}` : member] = holder?.[member];
    }
    return apis;
  }

  const natives = currentApis();
  /** @type {Record<string, Record<string, unknown>>} */
  const marks = {};
  /** @type {{kind: "csp", name: string, message: string}[]} */
  const violations = [];
  let scriptLoaded = false;
  let lastMarkup = "";
  let lastChange = now();

  window.addEventListener("securitypolicyviolation", (event) => {
    if (violations.length < 100) violations.push({ kind: "csp", name: event.effectiveDirective, message: event.blockedURI });
  });
  document.addEventListener(
    "load",
    ({ target }) => {
      if (target instanceof HTMLScriptElement && target.src === options.scriptTag) scriptLoaded = true;
    },
    true,
  );

  function watchChanges() {
    const markup = () => document.querySelector(options.root)?.outerHTML ?? "";
    lastMarkup = markup();
    lastChange = now();
    const Observer = /** @type {typeof MutationObserver} */ (natives.MutationObserver);
    new Observer(() => {
      const current = markup();
      if (current !== lastMarkup) [lastMarkup, lastChange] = [current, now()];
    }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  /** @param {Element} element */
  const isVisible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  /** @param {string} selector */
  const visibleElements = (selector) => [...document.querySelectorAll(selector)].filter(isVisible);

  /** @param {string} selector */
  const texts = (selector) =>
    visibleElements(selector).map((element) =>
      (element instanceof HTMLInputElement ? element.value : (element.textContent ?? "")).replace(/\s+/g, " ").trim(),
    );

  /**
   * Where to click the element, or null while it is absent, hidden, disabled or covered.
   * @param {string} selector
   */
  function locate(selector) {
    const [element] = visibleElements(selector);
    if (!element || element.matches(":disabled")) return null;
    const reachablePoint = () => {
      const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      const hit = document.elementFromPoint(x, y);
      return hit && (element.contains(hit) || hit.closest("label")?.control === element) ? [x, y] : null;
    };
    return reachablePoint() ?? (element.scrollIntoView({ block: "center", behavior: "instant" }), reachablePoint());
  }

  /** @param {Element} root */
  function snapshot(root) {
    const readings = Object.entries(options.screen);
    let elements = 0;
    /**
     * @param {Element} element
     * @param {number} depth
     * @returns {Snapshot}
     */
    function take(element, depth) {
      /** @type {Snapshot} */
      const node = { tag: element.localName, attributes: Object.fromEntries([...element.attributes].map((a) => [a.name, a.value])) };
      if (element.matches("input, textarea, select")) node.value = /** @type {HTMLInputElement} */ (element).value;
      if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) node.checked = element.checked;
      node.visible = isVisible(element);
      node.readings = readings.filter(([, selector]) => element.matches(selector)).map(([name]) => name);
      if (node.tag === "script") return node;
      // Past the limits the markup is still compared, as one text.
      if (depth >= MOST_DEPTH || ++elements > MOST_ELEMENTS) return { ...node, children: [element.innerHTML] };
      node.children = [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes].flatMap(
        /** @returns {(Snapshot | string)[]} */
        (child) => (child instanceof Element ? [take(child, depth + 1)] : child instanceof Text ? [child.data] : []),
      );
      return node;
    }
    return take(root, 0);
  }

  /** @param {Element | null} root */
  function outside(root) {
    const siblings = [];
    for (let node = root; node?.parentElement; node = node.parentElement) siblings.push(...node.parentElement.children);
    return siblings
      .filter((element) => !element.contains(root) && !element.matches("head, script, link"))
      .map((element) => element.localName + (element.id ? `#${element.id}` : ""));
  }

  function activity() {
    const apis = currentApis();
    const { before, after } = marks;
    /** @param {string} name */
    const changedBySubject = (name) =>
      before && (before[name] !== after?.[name] || (before[name] !== natives[name] && before[name] !== apis[name]));
    const replaced = Object.keys(apis).filter((name) => apis[name] !== natives[name]);
    return {
      loaded: scriptLoaded || after !== undefined,
      replaced,
      rewrapped: replaced.filter(changedBySubject),
      has_global: options.globalName !== null && page[options.globalName] !== undefined,
      overlay: options.overlay !== null && document.querySelector(options.overlay) !== null,
    };
  }

  function read() {
    const root = document.querySelector(options.root);
    return {
      dom: root && snapshot(root),
      outside_root: outside(root),
      screen: Object.fromEntries(Object.entries(options.screen).map(([name, selector]) => [name, texts(selector)])),
      violations,
      activity: activity(),
      probe: page.__compatProbe?.report() ?? null,
      hidden: document.visibilityState === "hidden",
      config_read: page.__compatConfigRead === true,
    };
  }

  const reader = {
    natives,
    /** @param {string} moment */
    mark: (moment) => void (marks[moment] = currentApis()),
    /** @param {unknown} value */
    json: (value) => stringify(value ?? null, (_, item) => (typeof item === "string" ? item.toWellFormed() : item)),
    /** @param {string} selector */
    exists: (selector) => document.readyState === "complete" && document.querySelector(selector) !== null,
    /** @param {string} selector */
    shows: (selector) => visibleElements(selector).length > 0,
    /** @param {string | null} selector */
    place: (selector) => ({ address: location.href, history: history.length, text: selector && texts(selector) }),
    /** @param {string} html */
    rendersRoot: (html) =>
      Boolean(new DOMParser().parseFromString(html, "text/html").querySelector(options.root)?.querySelector(":not(script)")),
    subjectState: () => page.__compatProbe?.state() ?? "ready",
    // Frames follow real time on both clocks, so let one pass: what the page draws in it must be read too.
    quiet: () =>
      new NativePromise((resolve) => {
        const answer = () => resolve(stringify([now() - lastChange, page.__compatProbe?.busy() ?? false]));
        if (document.hidden) answer();
        else nextFrame(answer);
      }),
    watchChanges,
    locate,
    read,
  };
  Object.defineProperty(page, "__compat", { value: reader });
}
