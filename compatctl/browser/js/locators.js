// Finds elements by CSS, role, label or text, inside open shadow roots and frames of the page's origin too.
import { childrenOf, isElement, isVisible } from "./tree.js";

/** @typedef {{ role?: string, name?: string, label?: string, text?: string, css?: string, nth?: number, at?: [number, number] }} Locator */
/** @typedef {string | Locator} Where */

export const FIELDS = "input, select, textarea, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=switch], [role=slider]";
/** ARIA gives these no role, but a user would. */
const PLAIN_ROLES = Object.entries({ button: "summary", textbox: "input:not([type=hidden]), [contenteditable]:not([contenteditable=false])" });

/** @returns {{ getAriaRole(element: Element): string | null, getElementAccessibleName(element: Element, includeHidden: boolean): string, beginAriaCaches(): void, endAriaCaches(): void }} */
const aria = () => Reflect.get(globalThis, "__compatRoles");

/** @template T @param {() => T} read Must not change the page. */
export function withCachedRoles(read) {
  aria().beginAriaCaches();
  try {
    return read();
  } finally {
    aria().endAriaCaches();
  }
}

/** @param {string | null | undefined} text */
export const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

/** Parents first. @param {Element} element @param {Element[]} found */
export function allElements(element = document.documentElement, found = []) {
  found.push(element);
  for (const child of childrenOf(element)) if (isElement(child)) allElements(child, found);
  return found;
}

/** @param {Element} element */
export const roleOf = (element) => aria().getAriaRole(element) ?? PLAIN_ROLES.find(([, selector]) => element.matches(selector))?.[0] ?? "";

/** @param {Element} element */
export const nameOf = (element) => tidy(aria().getElementAccessibleName(element, false) || aria().getElementAccessibleName(element, true));

/** What a user reads in it. @param {Node} node @param {Map<Node, string>} known @returns {string} */
export function shownText(node, known = new Map()) {
  if (!isElement(node)) return node.nodeType === 3 ? (node.nodeValue ?? "") : "";
  if (!known.has(node)) {
    const isShown = node.checkVisibility({ visibilityProperty: true }) || getComputedStyle(node).display === "contents";
    const text = isShown && !node.matches("script, style, noscript, textarea") ? childrenOf(node).map((child) => shownText(child, known)).join("") : "";
    known.set(node, !text || node.matches("a, span, b, i, em, strong, mark, small, u") ? text : ` ${text} `);
  }
  return known.get(node) ?? "";
}

/** Behind an open dialog, for one. @param {Element | undefined} element @returns {boolean} */
export const isOutOfUse = (element) =>
  Boolean(element && (element.closest("[aria-hidden=true], [inert]") || isOutOfUse(/** @type {ShadowRoot} */ (element.getRootNode()).host)));

/** A box that is drawn by its label is often transparent itself, and still takes clicks. @param {Element} element */
export const isUsable = (element) => isVisible(element) || (element.matches("input") && element.checkVisibility({ visibilityProperty: true }) && isVisible(element.parentElement ?? element));

/** @param {Element[]} elements */
const innermost = (elements) => elements.filter((element) => !childrenOf(element).some((child) => isElement(child) && elements.includes(child)));

/**
 * Those that say just this. Failing that, the one that says it among other words: of several, none can be chosen.
 * @param {Element[]} elements @param {string} wanted @param {((element: Element) => string | null)[]} readings The first that fits counts.
 */
function saying(elements, wanted, readings) {
  const sought = tidy(wanted).toLowerCase();
  const texts = readings.map((read) => elements.map((element) => tidy(read(element)).toLowerCase()));
  const wholes = texts.map((own) => innermost(elements.filter((_, index) => own[index] === sought)));
  const inPart = innermost(elements.filter((_, index) => texts.some((own) => own[index].includes(sought))));
  const usable = inPart.filter(isUsable);
  return { found: wholes.find((each) => each.some(isUsable)) ?? (usable.length > 1 ? [] : inPart), rivals: usable };
}

/** Visible or not, with those that match only in part. @param {Where} where @returns {{ found: Element[], rivals?: Element[] }} */
export function search(where) {
  const { css, role, name, label, text } = typeof where === "string" ? /** @type {Locator} */ ({ css: where }) : where;
  if (css) {
    const plain = [...document.querySelectorAll(css)];
    return { found: plain.length ? plain : allElements().filter((element) => element.matches(css)) };
  }
  const known = new Map();
  const shown = (/** @type {Element} */ element) => shownText(element, known);
  return withCachedRoles(() => {
    if (role) {
      const ofRole = allElements().filter((element) => roleOf(element) === role && !isOutOfUse(element));
      return name ? saying(ofRole, name, [nameOf, shown]) : { found: ofRole };
    }
    if (!label) return saying(allElements(), text ?? "", [shown]);
    return saying(allElements().filter((element) => element.matches(FIELDS)), label, [nameOf, (field) => field.getAttribute("placeholder")]);
  });
}

/** @param {Where} where @returns {Element | undefined} */
export const findElement = (where, among = isUsable) => search(where).found.filter(among)[typeof where === "string" ? 0 : (where.nth ?? 1) - 1];
