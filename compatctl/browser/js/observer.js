// Runs before any script of the page and defines `__compatObserver`, through which the harness reads it.
// In Chromium it has a world of its own, with the page's nodes but none of its scripts' objects or patches.
import { aiming } from "./aiming.js";
import { watchGestures } from "./gestures.js";
import { json } from "./json.js";
import { shownText } from "./locators.js";
import { rendered } from "./rendered.js";
import { watchScreens } from "./screens.js";
import { outside, pageFacts, snapshot } from "./snapshot.js";
import { MOST_ELEMENTS, closedRoots, isControl, isVisible, masking, ownText, places, reachablePoint } from "./tree.js";

const MOST_VIOLATIONS = 1000;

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

/** @param {{ root: string, varying: string[], masks: string[], screen: Record<string, string>, scriptTag: string | null, overlay: string | null }} options */
export function observe(options) {
  masking.selector = options.masks.join(",");
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const later = /** @type {typeof setTimeout} */ (setTimeout.bind(window));
  const [NativePromise, NativeObserver] = [Promise, MutationObserver];
  const root = () => document.querySelector(options.root);
  /** @type {Map<string, {kind: "csp", name: string, message: string}>} */
  const violations = new Map();
  /** @type {ReturnType<typeof watchScreens> | undefined} */
  let screens;
  let [scriptLoaded, wasRestored, prints, lastMarkup, lastChange] = [false, false, 0, "", now()];

  addEventListener("securitypolicyviolation", ({ effectiveDirective: name, blockedURI: message }) => {
    if (violations.size <= MOST_VIOLATIONS) violations.set(`${name} ${message}`, { kind: "csp", name, message });
  }, true);
  document.addEventListener("load", ({ target }) => {
    scriptLoaded ||= target instanceof HTMLScriptElement && target.src === options.scriptTag;
  }, true);
  addEventListener("beforeprint", () => prints++);
  addEventListener("pageshow", ({ persisted }) => ((wasRestored = persisted), watch()), true);

  function watch() {
    if (screens) return screens;
    new NativeObserver((changes) => {
      if (changes.every(({ target }) => masking.covers(target))) return;
      const markup = root()?.outerHTML ?? "";
      if (markup !== lastMarkup) [lastMarkup, lastChange] = [markup, now()];
      screens?.sampleSoon();
    }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    lastMarkup = root()?.outerHTML ?? "";
    return (screens = watchScreens(options.root, now, later));
  }

  /** @param {number} elapsedMs How long ago the steps began. */
  function read(elapsedMs) {
    const [element, over] = [root(), watch().read(now() - elapsedMs)];
    settleAnimations();
    // What is masked must not move its neighbours either.
    for (const each of masking.selector ? document.querySelectorAll(masking.selector) : []) each.setAttribute("style", "display: none !important");
    const all = places(element);
    const limits = { [`${MOST_ELEMENTS} elements`]: all.length > MOST_ELEMENTS, "changes of the screen": over.is_cut };
    return {
      dom: element && snapshot(element, options.screen, options.varying),
      outside_root: outside(element),
      screen: Object.fromEntries(Object.entries(options.screen).map(([name, selector]) => [name, texts(selector)])),
      page: { ...pageFacts(element, options.varying), print: prints ? `${prints} print dialogs` : "" },
      screens: over,
      rendered: rendered(all, element, Object.values(options.screen).join(",")),
      limits: Object.entries(limits).flatMap(([name, isHit]) => (isHit ? [name] : [])),
      violations: [...violations.values()],
      script_loaded: scriptLoaded,
      overlay: options.overlay !== null && document.querySelector(options.overlay) !== null,
      hidden: document.hidden,
    };
  }

  const gestures = watchGestures();
  const observer = {
    json,
    read,
    /** Asked after each one, so that the focus is seen as it comes to look. */
    gestures: () => (settleAnimations(), gestures()),
    /** @param {ShadowRoot} closed */
    reveal: (closed) => void closedRoots.set(closed.host, closed),
    forgetLoading: () => (screens ? screens.restart() : void watch()),
    /** @param {string} selector */
    exists: (selector) => document.readyState === "complete" && document.querySelector(selector) !== null,
    ...aiming,
    /** Their frames come in real time, which virtual time does not wait for. Gives whether there were any. */
    finishAnimations() {
      const running = document.getAnimations().filter((animation) => animation.playState === "running" && ends(animation));
      for (const animation of running) animation.finish();
      return running.length > 0;
    },
    glance: () => ({ is_loaded: document.readyState === "complete", address: location.href, text: shownText(root() ?? document).replace(/\s+/g, " ").trim() }),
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
