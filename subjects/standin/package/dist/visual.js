// Plain visual checks, which notice a fault at the same moments as GenClass's and call it by the same name.
/** @import { Bus, Mode, VisualOptions } from "./types.js" */
import { later } from "./native.js";

const [TICK_MS, TICKS_PER_FULL_PASS, LEAST_CONTRAST] = [2000, 15, 1.5];
const SCROLL_KEYS = ["PageDown", " ", "ArrowDown", "End"];
const CONTROLS = "a, button, input, select, textarea";

const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const channels = (/** @type {string} */ colour) => (colour.match(/[\d.]+/g) ?? []).map(Number);

/** @param {number[]} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {Element | null} element @returns {number[]} */
function backdrop(element) {
  const colour = element ? channels(getComputedStyle(element).backgroundColor) : [255, 255, 255];
  return element && colour[3] === 0 ? backdrop(element.parentElement) : colour;
}

/** @param {HTMLElement} element */
function isUnreadable(element) {
  const [text, behind] = [channels(getComputedStyle(element).color), backdrop(element)].map((colour) => luminance(colour) + 0.05);
  return Math.max(text / behind, behind / text) < LEAST_CONTRAST;
}

/** @param {HTMLElement} element */
function lacksVariable(element) {
  const names = element.style.cssText.match(/(?<=var\()--[\w-]+(?=\))/g) ?? [];
  return names.some((name) => !getComputedStyle(element).getPropertyValue(name));
}

/** @param {VisualOptions} options @param {Mode} mode @param {Bus} bus @returns {() => void} A full pass. */
export function checkVisuals(options, mode, bus) {
  const isLight = navigator.hardwareConcurrency <= 2 && options.lowEnd !== "full";
  const reported = new Set();
  const isLocked = () => getComputedStyle(document.body).overflowY === "hidden";
  /** @type {EventTarget | null} */
  let lastClicked = null;

  /** @param {string} kind @param {Element} element @param {() => void} [mend] */
  function report(kind, element, mend) {
    const selector = element.id ? `#${element.id}` : element.localName;
    if (reported.has(`${kind} ${selector}`)) return;
    reported.add(`${kind} ${selector}`);
    const fix = mend && options.fix && mode !== "observe" ? (mend(), { applied: true }) : undefined;
    bus.emit("check", { id: `c${reported.size}`, kind, selector, message: `The stand-in's rules found ${kind}.`, fix });
  }

  function lightPass() {
    const { body, images } = document;
    for (const image of images) if (image.src && image.complete && image.naturalWidth === 0) report("image-broken", image);
    if (body.style.pointerEvents === "none") report("pointer-events-leak", body, () => body.style.removeProperty("pointer-events"));
  }

  function fullPass() {
    lightPass();
    if (isLight) return;
    const root = document.documentElement;
    if (root.scrollWidth > root.clientWidth) report("page-overflow-x", root);
    for (const element of all("[style]").filter(lacksVariable)) report("css-var-undefined", element);
    for (const element of all("p").filter(isUnreadable)) report("text-invisible", element);
  }

  /** @param {number} count */
  function tick(count) {
    later(() => {
      if (count % TICKS_PER_FULL_PASS === 0) fullPass();
      else lightPass();
      tick(count + 1);
    }, TICK_MS);
  }

  /** @param {Event} event */
  function onScrollAttempt(event) {
    const isAttempt = event.isTrusted && (!(event instanceof KeyboardEvent) || SCROLL_KEYS.includes(event.key));
    if (isAttempt && isLocked()) report("scroll-lock-stuck", document.body, () => document.body.style.removeProperty("overflow"));
  }

  /** @param {MouseEvent} event */
  function onClick({ isTrusted, target, clientX, clientY }) {
    if (!isTrusted || !(target instanceof Element) || target.closest(CONTROLS)) return;
    const covers = document.elementsFromPoint(clientX, clientY).some((element) => element.matches(CONTROLS));
    const isUnseen = channels(getComputedStyle(target).backgroundColor)[3] === 0;
    if (covers && isUnseen && lastClicked === target) report("click-blocked", target);
    lastClicked = target;
  }

  for (const type of ["keydown", "wheel"]) addEventListener(type, onScrollAttempt, { capture: true, passive: true });
  addEventListener("click", onClick, { capture: true, passive: true });
  tick(1);
  return fullPass;
}
