// The page as one tree, through shadow roots and frames of its own origin.

export const MOST_ELEMENTS = 20000;
export const UNRENDERED = new Set(["head", "script", "style", "link", "template", "noscript"]);
const READ_ALOUD = "[aria-live]:not([aria-live=off]), [role=alert], [role=status], [role=log]";
const DRAWS_ITSELF = new Set(["img", "svg", "canvas", "video", "audio", "iframe", "embed", "object", "progress", "meter"]);

// A form's field hides the form's own member of the same name, so these are taken from the prototype.
/** @param {Element} element @param {string} selector */
export const matches = (element, selector) => Element.prototype.matches.call(element, selector);
/** @param {Element} element @param {string} selector */
export const closest = (element, selector) => Element.prototype.closest.call(element, selector);
/** @param {Element} element @param {Node | null} other */
export const contains = (element, other) => Node.prototype.contains.call(element, other);
/** @param {Element} element @param {string} name */
export const attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
/** @param {Element} element @returns {Attr[]} */
export const attributes = (element) => [...Reflect.get(Element.prototype, "attributes", element)];

/** Closed shadow roots, by host. Only the driver can find them. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** The regions that are left out of every reading. */
export const leftOut = {
  selector: "",
  /** @param {Node} node */
  covers: (node) => {
    const element = isElement(node) ? node : node.parentElement;
    return Boolean(leftOut.selector && element && closest(element, leftOut.selector));
  },
};

/**
 * @typedef {object} Place
 * @property {Element} element
 * @property {Place | null} parent
 * @property {string} path Names the element alike in two visits.
 * @property {string} kind The path without positions, which the rows of a list share.
 * @property {string} locator The nearest test id or id.
 * @property {boolean} inRoot
 */

/** @param {Element} element @returns {Node[]} */
export function childrenOf(element) {
  const framed = element.localName === "iframe" && /** @type {HTMLIFrameElement} */ (element).contentDocument?.documentElement;
  const children = framed ? [framed] : [...((element.shadowRoot ?? closedRoots.get(element))?.childNodes ?? []), ...element.childNodes];
  return leftOut.selector ? children.filter((child) => !isElement(child) || !matches(child, leftOut.selector)) : children;
}

/** A frame's nodes have classes of their own, so `instanceof` would miss them. @param {Node} node @returns {node is Element} */
export const isElement = (node) => node.nodeType === 1;

/** @param {Element} element */
export const isVisible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

/** @param {Element} element */
export const isControl = (element) => matches(element, "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]");

/** @param {Element} element */
export const styleOf = (element, pseudo = "") => (element.ownerDocument.defaultView ?? window).getComputedStyle(element, pseudo);

/** @param {Element} element */
export function ownText(element) {
  let text = "";
  for (const child of childrenOf(element)) if (child.nodeType === 3) text += child.nodeValue;
  return text.replace(/\s+/g, " ").trim();
}

/** Whether the element itself puts anything before the user's eyes, or a screen reader's. @param {Element} element */
export function paints(element) {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (isVisible(element) && ownText(element) && closest(element, READ_ALOUD)) return true;
  if (!isVisible(element) || right + scrollX <= 0 || bottom + scrollY <= 0) return false;
  const style = styleOf(element);
  const hasContent = (/** @type {string} */ pseudo) => !/^(none|normal)$/.test(styleOf(element, pseudo).content);
  const hasText = ownText(element) !== "";
  if (width * height <= 4) return style.overflow === "visible" && (hasText || style.boxShadow !== "none" || hasContent("::before") || hasContent("::after"));
  if (hasText || DRAWS_ITSELF.has(element.localName) || matches(element, "button, input, select, textarea, :modal")) return true;
  const drawn = [style.backgroundImage, style.boxShadow, style.backdropFilter, style.outlineStyle, style.borderStyle];
  return style.backgroundColor !== "rgba(0, 0, 0, 0)" || drawn.some((value) => value !== "none") || hasContent("::before") || hasContent("::after");
}

/** Every rendered element, parents first, up to one more than the limit. @param {Element | null} root */
export function places(root) {
  /** @type {Place[]} */
  const found = [];
  /** @param {Element[]} siblings @param {Place | null} parent */
  function visit(siblings, parent) {
    /** @type {Map<string, number>} */
    const seen = new Map();
    for (const element of siblings) {
      if (UNRENDERED.has(element.localName) || found.length > MOST_ELEMENTS) continue;
      if (!element.checkVisibility() && styleOf(element).display !== "contents") continue;
      const id = attribute(element, "id") ?? "";
      // An id with a digit is often made up anew on each visit.
      const name = attribute(element, "data-testid") ?? (/\d/.test(id) ? "" : id);
      const inRoot = element === root || Boolean(parent?.inRoot);
      // Outside the root the subject's own elements stand among the app's, and must not take their numbers.
      const mark = inRoot || contains(element, root) ? "" : `.${element.classList[0] ?? ""}`;
      const step = `${element.localName}${name && `#${name}`}${mark}`;
      const nth = seen.get(step) ?? 0;
      seen.set(step, nth + 1);
      const locator = name || (element === root ? "root" : (parent?.locator ?? "page"));
      const place = { element, parent, path: `${parent?.path ?? ""}/${step}${nth ? `:${nth}` : ""}`, kind: `${parent?.kind ?? ""}/${step}`, locator, inRoot };
      found.push(place);
      visit(childrenOf(element).filter(isElement), place);
    }
  }
  visit(document.documentElement ? [document.documentElement] : [], null);
  return found;
}

/** The focused element, however deep. */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = (element.shadowRoot ?? closedRoots.get(element) ?? /** @type {HTMLIFrameElement} */ (element).contentDocument)?.activeElement); ) element = inner;
  return element;
}

/** Numbers, and React's count of renders, as the judge knows it in attributes. */
const COUNTED_IN_AN_ID = /:r[\da-v]{1,4}:|«r[\da-v]{1,4}»|_r_[\da-v]{1,4}_|\d+/g;

export function focused() {
  const element = focusedElement();
  const name = element?.getAttribute("data-testid") ?? element?.getAttribute("name") ?? element?.getAttribute("id")?.replace(COUNTED_IN_AN_ID, "");
  return element && element !== document.body ? `${element.localName} ${name ?? element.textContent?.trim().slice(0, 40)}` : "nothing";
}

/** An inline element that holds a block begins with an empty line. @param {Element} element */
export const firstBox = (element) => [...element.getClientRects()].find(({ width, height }) => width && height) ?? element.getBoundingClientRect();

/** Where a click would reach the element as the page is scrolled now, or null. @param {Element} element @param {[number, number]} [at] */
export function pointInView(element, at) {
  const box = at ? element.getBoundingClientRect() : firstBox(element);
  const [x, y] = [box.left + box.width * (at?.[0] ?? 0.5), box.top + box.height * (at?.[1] ?? 0.5)];
  const hit = /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementFromPoint(x, y);
  // What is slotted into a component's button is not inside it, and a place on a canvas may have other layers over it.
  const isSlotted = hit?.getRootNode() !== element.getRootNode() && /** @type {ShadowRoot} */ (element.getRootNode()).host?.contains(hit);
  const isIts = contains(element, hit) || hit?.closest("label")?.control === element || isSlotted || (at && element.parentElement?.contains(hit));
  return hit && (isIts || (hit === /** @type {ShadowRoot} */ (element.getRootNode()).host && element.querySelector("slot"))) ? [x, y] : null;
}

/** It scrolls if it must. @param {Element} element @param {[number, number]} [at] */
export const reachablePoint = (element, at) =>
  pointInView(element, at) ?? (element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" }), pointInView(element, at));
