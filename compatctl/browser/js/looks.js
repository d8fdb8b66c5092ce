// Moves about a page as someone who looks it over.

/** For a subject whose own passes are too far apart to wait for. */
export function askForCheck() {
  void Reflect.get(globalThis, "__compatProbe")?.checkNow?.();
}

/** So that a key goes to the page, not to a field. */
export function dropFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function scrollToTop() {
  scrollTo({ top: 0, left: 0, behavior: "instant" });
}

/** False if the page fits the window, so that its end has been seen already. */
export function scrollToEnd() {
  scrollTo({ top: document.documentElement.scrollHeight, behavior: "instant" });
  return scrollY > 0;
}

/**
 * After a key press, this shows the focus ring. Returns where to hover the last control, or null without one.
 * @param {string} root
 */
export function focusFirstControl(root) {
  const found = document.querySelector(root)?.querySelectorAll("a[href], button, input, select, textarea") ?? [];
  const controls = /** @type {HTMLElement[]} */ ([...found]).filter((control) => control.checkVisibility());
  controls[0]?.focus();
  const box = controls.findLast((control) => control.getBoundingClientRect().bottom <= innerHeight)?.getBoundingClientRect();
  return box ? [box.left + box.width / 2, box.top + box.height / 2] : null;
}
