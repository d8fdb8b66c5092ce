// Runs before any script of the page and defines `__compatObserver`, through which the harness reads it.
// In Chromium it has a world of its own, with the page's nodes but none of its scripts' objects or patches.
import { aiming } from "./aiming.js";
import { watchGestures } from "./gestures.js";
import { json } from "./json.js";
import { allElements, shownText, tidy } from "./locators.js";
import { watchScreens } from "./screens.js";
import { numberElements, outside, pageFacts } from "./snapshot.js";
import { childrenOf, closedRoots, isControl, isVisible, leftOut, ownText, places, reachablePoint } from "./tree.js";

const MOST_VIOLATIONS = 1000;
const LONGEST_STORED_VALUE = 20000;
const MOST_COMPARED_MARKUP = 100000;

/** @param {string} selector */
const visibleElements = (selector) => [...document.querySelectorAll(selector)].filter(isVisible);

/** @param {string} selector */
const texts = (selector) =>
  visibleElements(selector).map((element) =>
    (element instanceof HTMLInputElement ? element.value : (element.textContent ?? "")).replace(/\s+/g, " ").trim(),
  );

/** @param {Animation} animation */
const ends = (animation) => animation.effect?.getComputedTiming().endTime !== Infinity && animation.playbackRate !== 0;

/** Leaves each animation where it would end, or else where it starts. */
function settleAnimations() {
  for (const animation of document.getAnimations()) {
    if (!ends(animation)) {
      animation.pause();
      animation.currentTime = 0;
    } else animation.finish();
  }
}

/**
 * Reads the page as if each animation were where it ends, or else where it starts, and without what is masked.
 * @template T @param {() => T} read
 */
function whileStill(read) {
  const running = document.getAnimations().flatMap((animation) => (animation.playState === "running" ? [{ animation, at: animation.currentTime }] : []));
  // An animation that is put at its very end would tell the page that it has finished.
  for (const { animation } of running) animation.currentTime = ends(animation) ? Number(animation.effect?.getComputedTiming().endTime) - 0.001 : 0;
  const sheets = [...document.adoptedStyleSheets];
  if (leftOut.selector) {
    const hiding = new CSSStyleSheet();
    hiding.replaceSync(`${leftOut.selector} { display: none !important }`);
    document.adoptedStyleSheets = [...sheets, hiding];
  }
  try {
    return read();
  } finally {
    if (leftOut.selector) document.adoptedStyleSheets = sheets;
    for (const { animation, at } of running) animation.currentTime = at;
  }
}

function webStorage() {
  const short = (/** @type {string} */ value) => (value.length > LONGEST_STORED_VALUE ? "(a long value)" : value);
  const entries = (/** @type {Storage} */ storage) => Object.fromEntries(Object.keys(storage).map((key) => [key, short(storage.getItem(key) ?? "")]));
  try {
    return { local: entries(localStorage), session: entries(sessionStorage) };
  } catch {
    return {}; // A sandboxed page has none.
  }
}

/** Where the page shows one of these texts, or a field for a secret that is not drawn as dots. @param {string[]} secrets @param {string} names */
function boxesOfSecrets(secrets, names) {
  const [isSecretName, token] = [new RegExp(names, "i"), /eyJ[\w-]{5,}\.[\w-]{5,}\./];
  const isSecret = (/** @type {string} */ text) => token.test(text) || secrets.some((secret) => text.includes(secret));
  return allElements().flatMap((element) => {
    const { value, type, name, id } = /** @type {HTMLInputElement} */ (element);
    const isField = element.matches("input, textarea") && type !== "password" && value !== "";
    const isShown = isField ? isSecret(value) || isSecretName.test(`${name} ${id}`) : childrenOf(element).some((child) => child.nodeType === 3 && isSecret(child.nodeValue ?? ""));
    if (!isShown || !isVisible(element)) return [];
    let { left, top, right, bottom } = element.getBoundingClientRect();
    for (let frame = element.ownerDocument.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
      const { x, y } = frame.getBoundingClientRect();
      [left, top, right, bottom] = [left + x, top + y, right + x, bottom + y];
    }
    return [[left, top, right, bottom]];
  });
}

/** @param {{ root: string, style: string[], varying: string[], masks: string[], screen: Record<string, string>, followsScreens: boolean, scriptTag: string | null, overlay: string | null }} options */
export function observe(options) {
  leftOut.selector = options.masks.join(",");
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const later = /** @type {typeof setTimeout} */ (setTimeout.bind(window));
  const [NativePromise, NativeObserver] = [Promise, MutationObserver];
  const root = () => document.querySelector(options.root);
  /** @type {Map<string, {kind: "csp", name: string, message: string, stack: string}>} */
  const violations = new Map();
  /** @type {ReturnType<typeof watchScreens> | undefined} */
  let screens;
  let [scriptLoaded, wasRestored, prints, lastMarkup, lastChange, hasChanged] = [false, false, 0, "", now(), false];
  const [numbered, documentId] = [numberElements(options), `${Math.random()}`];

  addEventListener("securitypolicyviolation", ({ effectiveDirective: name, blockedURI: message, sourceFile, lineNumber, columnNumber }) => {
    const stack = `${sourceFile}:${lineNumber}:${columnNumber}`;
    if (violations.size <= MOST_VIOLATIONS) violations.set(`${name} ${message}`, { kind: "csp", name, message, stack });
  }, true);
  document.addEventListener("load", ({ target }) => {
    scriptLoaded ||= target instanceof HTMLScriptElement && target.src === options.scriptTag;
  }, true);
  addEventListener("beforeprint", () => prints++);
  addEventListener("pageshow", ({ persisted }) => ((wasRestored = persisted), watch()), true);

  function watch() {
    if (screens) return screens;
    new NativeObserver((changes) => {
      if (changes.every(({ target }) => leftOut.covers(target))) return;
      // A page may write the same again and again, which is no change. On a large one, telling so costs too much.
      const isLarge = lastMarkup.length > MOST_COMPARED_MARKUP;
      const markup = isLarge ? lastMarkup : (root()?.outerHTML ?? "");
      if (isLarge || markup !== lastMarkup) [lastMarkup, lastChange, hasChanged] = [markup, now(), true];
      screens?.sampleSoon();
    }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    lastMarkup = root()?.outerHTML ?? "";
    return (screens = watchScreens(options.root, now, options.followsScreens ? later : () => {}));
  }

  function finishAnimations() {
    const running = document.getAnimations().filter((animation) => animation.playState === "running" && ends(animation));
    for (const animation of running) animation.finish();
    return running.length > 0;
  }

  /** @param {"text" | "step" | "last"} how @param {number} leastQuietMs Nothing is read of a page that changed since. */
  function look(how, leastQuietMs) {
    const quiet_ms = Math.round(now() - lastChange);
    if (quiet_ms < leastQuietMs) return null;
    const text = tidy(shownText(root() ?? document.documentElement));
    const seen = { is_loaded: document.readyState === "complete", is_html: /html/.test(document.contentType), quiet_ms, text, violations: [...violations.values()] };
    if (how === "text") return { ...seen, page: { address: location.href } };
    if (how === "last") settleAnimations();
    const page = { ...pageFacts(root(), options.varying), print: prints ? `${prints} print dialogs` : "" };
    return { ...seen, page, storage: webStorage(), document_id: documentId, elements: whileStill(() => numbered(root(), how === "last")) };
  }

  /** @param {number} elapsedMs How long ago the steps began. */
  const readEnding = (elapsedMs) => ({
    screens: watch().read(now() - elapsedMs),
    outside_root: outside(root()),
    screen: Object.fromEntries(Object.entries(options.screen).map(([name, selector]) => [name, texts(selector)])),
    script_loaded: scriptLoaded,
    overlay: options.overlay !== null && document.querySelector(options.overlay) !== null,
    hidden: document.hidden,
  });

  const gestures = watchGestures();
  const observer = {
    json,
    look,
    readEnding,
    boxesOfSecrets,
    /** Asked after each one, so that the focus is seen as it comes to look. */
    gestures: () => (settleAnimations(), gestures()),
    /** @param {ShadowRoot} closed */
    reveal: (closed) => void closedRoots.set(closed.host, closed),
    forgetLoading: () => (screens ? screens.restart() : void watch()),
    /** @param {string} selector */
    exists: (selector) => document.readyState === "complete" && (document.querySelector(selector) !== null || !/html/.test(document.contentType)),
    ...aiming,
    /** Their frames come in real time, which virtual time does not wait for. Gives whether there were any. */
    finishAnimations,
    /** Lets a frame pass, and gives whether anything changed or moved since it was last asked. */
    nextFrame: () =>
      new NativePromise((resolve) => {
        const answer = () => {
          resolve(finishAnimations() || hasChanged);
          hasChanged = false;
        };
        if (document.hidden) answer();
        else nextFrame(answer);
      }),
    /** A point on text that is no control, with the focus taken off any. */
    restOnText() {
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      const isText = (/** @type {Element} */ element) => ownText(element) && !element.closest("a, button, label") && !isControl(element);
      const text = places(root()).find(({ element, inRoot }) => inRoot && isText(element))?.element;
      const box = text && reachablePoint(text) && text.getClientRects()[0];
      return box ? [box.left + 4, box.top + box.height / 2] : [1, 1];
    },
    /** A caret blinks in real time. */
    hideCaret() {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("* { caret-color: transparent !important }");
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    },
    onReturn: () => ({ restored: wasRestored, text: /** @type {HTMLElement | null} */ (root())?.innerText ?? "" }),
    /** @param {string | null} selector */
    place: (selector) => ({ address: location.href, history: history.length, text: selector && texts(selector) }),
    /** @param {string} html */
    rendersRoot: (html) =>
      Boolean(new DOMParser().parseFromString(html, "text/html").querySelector(options.root)?.querySelector(":not(script)")),
    // Frames follow real time on both clocks, so let one pass: what the page draws in it must be read too.
    quiet: () =>
      new NativePromise((resolve) => {
        const answer = () => resolve(now() - lastChange);
        if (document.hidden) answer();
        else nextFrame(answer);
      }),
  };
  Object.defineProperty(globalThis, "__compatObserver", { value: observer });
}
