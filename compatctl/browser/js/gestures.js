// What becomes of the user's input: whether it reaches its target, comes back up, and keeps its default action.
import { focused } from "./tree.js";

const TYPES = `keydown keypress keyup beforeinput mousedown mouseup pointerdown click dblclick auxclick contextmenu wheel
  selectstart copy cut paste touchstart touchmove touchend`.split(/\s+/);

/** Call it before the page's scripts, so that none of their listeners comes first. */
export function watchGestures() {
  /** @type {{ event: Event, reached: string }[] | null} */
  let seen = null;
  /** @param {Event} event */
  function follow(event) {
    if (!seen || !event.isTrusted) return;
    const entry = { event, reached: "stopped before its target" };
    seen.push(entry);
    const mark = (/** @type {EventTarget | null} */ at, /** @type {string} */ reached) =>
      at?.addEventListener(event.type, (same) => same === event && (entry.reached = reached), { once: true, passive: true });
    mark(event.target, "stopped after its target");
    mark(window, "");
  }
  for (const type of TYPES) addEventListener(type, follow, { capture: true, passive: true });
  /** What has happened since the last call. */
  return () => {
    const events = (seen ?? []).map(({ event, reached }) => [event.type, reached, event.defaultPrevented && "prevented"].filter(Boolean).join(" "));
    seen = [];
    const { outline, boxShadow } = getComputedStyle(document.activeElement ?? document.documentElement);
    const selection = getSelection()?.isCollapsed ? "" : "; text selected";
    const ring = [outline, boxShadow].filter((value) => !value.includes("none")).map((value) => `, ring ${value}`);
    return `${events.join(", ")}; focus on ${focused()}${ring.join("")}${selection}`;
  };
}
