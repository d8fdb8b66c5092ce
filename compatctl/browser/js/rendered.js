// How each rendered element looks at the end of a visit: its box, all of its computed style, and whether it can be reached.
import { isControl, ownText, paints, reachablePoint, styleOf } from "./tree.js";

// The box has these, or another property says the same in physical terms.
const REDUNDANT = /^(--|margin|inset|(width|height|top|left|right|bottom)$|grid-template-(rows|columns))|(^|-)(block|inline)(-|$)|-origin$|^(border|corner)-(start|end)/;
const PSEUDO_PROPERTIES = ["content", "color", "background-color", "opacity", "visibility", "display", "position"];

/** @param {string[]} names @param {CSSStyleDeclaration} style */
const valuesOf = (names, style) => names.map((name) => style.getPropertyValue(name));

/** Each element's style is stored as what differs from its parent's, and the first one's from these. */
function initialStyle() {
  const plain = document.createElement("span");
  plain.style.cssText = "all: initial !important; direction: ltr !important";
  (document.head ?? document.documentElement).append(plain);
  const style = getComputedStyle(plain);
  const names = [...style].filter((name) => !REDUNDANT.test(name));
  const values = valuesOf(names, style);
  plain.remove();
  return { names, values };
}

/** What the element draws that neither its text nor its style tells. @param {Element} element */
function drawing(element) {
  const parts = [];
  for (const pseudo of ["::before", "::after", ...(element.hasAttribute("placeholder") ? ["::placeholder"] : [])]) {
    const style = styleOf(element, pseudo);
    if (pseudo === "::placeholder" || !/^(none|normal)$/.test(style.content)) parts.push(pseudo, ...valuesOf(PSEUDO_PROPERTIES, style));
  }
  if (element.localName === "img") parts.push(/** @type {HTMLImageElement} */ (element).naturalWidth ? "loaded" : "not loaded");
  const { selectionStart, selectionEnd, value } = /** @type {HTMLInputElement} */ (element);
  if (typeof selectionStart === "number" && selectionStart !== value.length) parts.push(`caret at ${selectionStart} to ${selectionEnd}`);
  if (element.matches("audio, video")) parts.push(/** @type {HTMLMediaElement} */ (element).paused ? "paused" : "playing");
  if (element.parentElement && (element.scrollTop || element.scrollLeft)) parts.push(`scrolled to ${element.scrollLeft},${element.scrollTop}`);
  return parts.join(" ");
}

/** @param {import("./tree.js").Place[]} all @param {Element | null} root @param {string} readings A selector. */
export function rendered(all, root, readings) {
  const { names, values: initial } = initialStyle();
  /** @type {Map<unknown, {index: number, values: string[], left: number, top: number}>} */
  const known = new Map();
  const found = all.map((place, index) => {
    const { element, path, locator } = place;
    const parent = known.get(place.parent);
    const values = valuesOf(names, styleOf(element));
    const { left, top, width, height } = element.getBoundingClientRect();
    // What holds the root grows with anything that is added beside it.
    const holdsRoot = !place.inRoot && element.contains(root);
    known.set(place, { index, values, left, top });
    return {
      path,
      locator,
      parent: parent?.index,
      in_root: place.inRoot,
      is_reading: readings !== "" && element.closest(readings) !== null,
      paints: paints(element),
      text: place.inRoot ? "" : ownText(element),
      box: [left - (parent?.left ?? left), top - (parent?.top ?? top), width, holdsRoot ? 0 : height].map(Math.round),
      style: Object.fromEntries(names.flatMap((name, at) => (values[at] === (parent?.values ?? initial)[at] ? [] : [[name, values[at]]]))),
      drawing: drawing(element),
      reachable: /** @type {boolean | undefined} */ (undefined),
    };
  });
  // Last, since it may scroll.
  const [x, y] = [scrollX, scrollY];
  all.forEach(({ element }, index) => isControl(element) && (found[index].reachable = reachablePoint(element) !== null));
  scrollTo({ left: x, top: y, behavior: "instant" });
  return found;
}
