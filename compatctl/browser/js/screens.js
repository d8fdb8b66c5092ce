// What each part of the page shows over time, so that what comes and goes between two steps is seen too.
import { closest, contains, focused, isControl, isVisible, matches, ownText, paints, places, styleOf } from "./tree.js";

const IDLE_SAMPLE_MS = 500;
const IDLE_GAPS = 20;
const ELEMENTS_PER_MS = 10;
const MOST_CHANGES = 100000;

const LOOK_PROPERTIES = ["color", "backgroundColor", "fontSize", "opacity", "filter", "transform"];
/** Stands for what an animation has hidden so far, until that is first seen. */
const UNSEEN = "\0";
/** The browser's own, taken before the page or a subject can wrap it. */
const listen = EventTarget.prototype.addEventListener;

/** @typedef {{ path: string, kind: string, locator: string, facet: string, values: [number, string | null][], look?: string }} Slot */

/** An animation's frames come in real time, so what they show cannot be compared. */
function animated() {
  const running = document.getAnimations().filter(({ playState }) => playState === "running");
  const effects = running.map(({ effect }) => /** @type {KeyframeEffect} */ (effect));
  const ofLook = effects.filter((effect) => effect.getKeyframes().some((frame) => LOOK_PROPERTIES.some((name) => name in frame)));
  return { running, targets: ofLook.map(({ target }) => target) };
}

/** What it shows now, or while that is null what it last showed. @param {Slot} slot @param {string | null} look */
function heldLook(slot, look) {
  if (look !== null && slot.look === UNSEEN) for (const each of slot.values) each[1] &&= each[1].replace(UNSEEN, look);
  return (slot.look = look ?? slot.look ?? UNSEEN);
}

/** @param {Element} element */
function lookOf(element) {
  const { color, backgroundColor, fontSize, opacity, filter, pointerEvents, transform } = styleOf(element);
  const unusual = [opacity !== "1" && `opacity ${opacity}`, filter !== "none" && filter, transform !== "none" && transform, pointerEvents === "none" && "unclickable"];
  return [`${color} on ${backgroundColor}`, fontSize, ...unusual.filter(Boolean)].join(" ");
}

/** @param {Element} element */
function stateOf(element) {
  const { value, checked, disabled } = /** @type {HTMLInputElement} */ (element);
  const isField = matches(element, "input, select, textarea");
  return [isField && `value "${value}"`, isField && checked && "checked", disabled && "disabled", closest(element, "[inert]") && "inert"];
}

/** @param {string} rootSelector @param {() => number} now @param {(task: () => void, ms: number) => void} later */
export function watchScreens(rootSelector, now, later) {
  /** @type {Map<string, Slot>} */
  let slots = new Map();
  let [changes, gap, isDue] = [0, 0, false];

  /** Gives the time that it noted. */
  function sample() {
    const [at, root, all] = [Math.round(now()), document.querySelector(rootSelector), places(document.querySelector(rootSelector))];
    const absent = new Set(slots.values());
    /** @param {Omit<Slot, "values">} where @param {(slot: Slot) => string} describe */
    const note = (where, describe) => {
      const slot = slots.get(where.path) ?? { ...where, values: [] };
      slots.set(where.path, slot);
      absent.delete(slot);
      change(slot, at, describe(slot));
    };
    const { running, targets } = animated();
    // An animation's end changes no DOM. Left to the idle sample, it would be timed by that and not by the page.
    for (const animation of running) for (const type of ["finish", "cancel"]) listen.call(animation, type, sampleSoon);
    for (const { element, path, kind, locator, inRoot } of all) {
      const text = ownText(element);
      if (inRoot ? !isVisible(element) : !contains(element, root) && !paints(element)) continue;
      note({ path, kind, locator, facet: inRoot ? "dom" : "look" }, (slot) => {
        const look = heldLook(slot, targets.some((target) => target && contains(target, element)) ? null : lookOf(element));
        return [text && `"${text}"`, ...(isControl(element) ? stateOf(element) : []), look].filter(Boolean).join(", ");
      });
    }
    const box = root?.getBoundingClientRect();
    const position = box && running.length === 0 ? `the app at ${Math.round(box.left)},${Math.round(box.top)}` : null;
    for (const [name, value] of Object.entries({ address: location.href, title: document.title, focus: focused(), position }))
      note({ path: name, kind: name, locator: name, facet: "page" }, (slot) => heldLook(slot, value));
    for (const slot of absent) change(slot, at, null);
    [gap, isDue] = [Math.max(gap, Math.floor(all.length / ELEMENTS_PER_MS / 10) * 10), false];
    return at;
  }

  /** @param {Slot} slot @param {number} at @param {string | null} value */
  function change(slot, at, value) {
    if (slot.values.at(-1)?.[1] !== value && ++changes <= MOST_CHANGES) slot.values.push([at, value]);
  }

  /** In a task of its own, since no user sees the states within one. A large page is read less often. */
  function sampleSoon() {
    if (!isDue) later(sample, gap);
    isDue = true;
  }

  const whileIdle = () => later(() => (sampleSoon(), whileIdle()), Math.max(IDLE_SAMPLE_MS, IDLE_GAPS * gap));
  whileIdle();
  for (const type of ["input", "click", "focusin", "focusout", "mouseover"]) listen.call(window, type, sampleSoon, true);
  // The very time of the first sample: a part that began a millisecond later would count as one that changes.
  let since = sample();
  return {
    sampleSoon,
    /** Forgets how the page loaded. */
    restart() {
      [slots, changes] = [new Map(), 0];
      since = sample();
    },
    /** @param {number} zero The time that the others are told from. */
    read(zero) {
      sample();
      const told = (/** @type {number} */ at) => Math.round(at - zero);
      // A part that never changed is as the ending has it.
      const changing = [...slots.values()].filter(({ values }) => values.length > 1 || values[0]?.[0] > since);
      const each = changing.map((slot) => ({ ...slot, look: undefined, values: slot.values.map(([at, value]) => [told(at), value && value.replace(UNSEEN, "")]) }));
      return { since_ms: told(since), until_ms: told(now()), resolution_ms: gap, slots: each, is_cut: changes > MOST_CHANGES };
    },
  };
}
