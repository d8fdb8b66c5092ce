// Which real click or keystroke caused the code that is running now.
/** @import { Gesture } from "../types.js" */
import { now } from "../native.js";
import { wrap } from "./wrap.js";

const FRESH_MS = 500;

/** @param {Event} event The element that a trusted event operated, or null. */
export function controlOf({ isTrusted, target }) {
  return isTrusted && target instanceof Element ? (target.closest("button, a, input, select, textarea") ?? target) : null;
}

export function observeGestures() {
  /** @type {Gesture | null} */
  let latest = null;
  /** @type {Gesture | null | undefined} Set while a timer's callback runs. */
  let inherited;

  function current() {
    if (inherited !== undefined) return inherited;
    return latest && now() - latest.at < FRESH_MS ? latest : null;
  }

  /** @param {Event} event */
  function note(event) {
    const control = controlOf(event);
    if (control) latest = { type: event.type, control, at: now() };
  }
  for (const type of ["click", "input"]) addEventListener(type, note, { capture: true, passive: true });

  for (const name of ["setTimeout", "setInterval"]) {
    wrap(globalThis, name, (schedule, args) => {
      const [callback, ...rest] = args;
      if (typeof callback !== "function") return schedule(args);
      const cause = current();
      /** @this {unknown} @param {unknown[]} passed */
      function withCause(...passed) {
        inherited = cause;
        try {
          return Reflect.apply(callback, this, passed);
        } finally {
          inherited = undefined;
        }
      }
      return schedule([withCause, ...rest]);
    });
  }
  return { current };
}

/** @typedef {ReturnType<typeof observeGestures>} Gestures */
