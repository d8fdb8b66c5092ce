// What the page holds at one moment: its elements with their looks, and what belongs to the page as a whole.
import { drawing, everyProperty, valuesOf } from "./appearance.js";
import { MOST_ELEMENTS, UNRENDERED, attribute, attributes, childrenOf, contains, focused, isControl, isElement, isVisible } from "./tree.js";
import { matches, paints, pointInView, reachablePoint, styleOf } from "./tree.js";

const MOST_DEPTH = 150;
const MOST_FULLY_STYLED = 2000;
const MOST_SCROLLED_TO = 200;
const TOLD_IN_THE_HEAD = `base, link[rel~=icon], link[rel=canonical], link[rel=manifest], meta[http-equiv]:not([http-equiv=origin-trial]),
  meta:is([name=viewport], [name=robots], [name=referrer], [name=description], [name=theme-color], [name=color-scheme])`;

/** @param {Element} element @param {string[]} varying */
const attributesOf = (element, varying) =>
  attributes(element).map(({ name, value }) => [name, varying.includes(name) ? "(varies)" : value]);

/** @param {Element} element */
function isInView(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y, view] = [left + width / 2, top + height / 2, element.ownerDocument.defaultView ?? window];
  return width > 0 && x >= 0 && y >= 0 && x < view.innerWidth && y < view.innerHeight;
}

/** At the end, when scrolling does no more harm. @param {Element[]} controls */
function reachByScrolling(controls) {
  const [x, y] = [scrollX, scrollY];
  const reach = new Map(controls.slice(0, MOST_SCROLLED_TO).map((control) => [control, reachablePoint(control) !== null]));
  scrollTo({ left: x, top: y, behavior: "instant" });
  return reach;
}

/**
 * Each distinct element, with all that it holds, gets a number and is told once.
 * @param {{ screen: Record<string, string>, varying: string[], style: string[] }} options
 */
export function numberElements(options) {
  const { stringify } = JSON;
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const readings = Object.entries(options.screen);

  /** @param {Element | null} root @param {boolean} isLast */
  return (root, isLast) => {
    const isFullyStyled = isLast && document.querySelectorAll("*").length <= MOST_FULLY_STYLED;
    const names = isFullyStyled ? everyProperty() : options.style;
    /** @type {{ element: Element, node: Record<string, any> }[]} */
    const taken = [];

    /** @typedef {{ values: string[], left: number, top: number }} Frame */
    /** @param {Element} element @param {Frame | null} parent @param {boolean} inRoot @param {number} depth */
    function take(element, parent, inRoot, depth) {
      const isRendered = !UNRENDERED.has(element.localName) && (element.checkVisibility() || styleOf(element).display === "contents");
      if (element.localName === "script" || element.localName === "link" || !(isRendered || inRoot || contains(element, root))) return [];
      /** @type {Record<string, any>} */
      const node = { tag: element.localName, attributes: Object.fromEntries(attributesOf(element, options.varying)) };
      if (matches(element, "input, textarea, select")) node.value = /** @type {HTMLInputElement} */ (element).value;
      if (matches(element, "input[type=checkbox], input[type=radio]")) node.checked = matches(element, ":checked");
      if (element === root) node.is_root = true;
      if (!isVisible(element)) node.visible = false;
      if (readings.length) node.readings = readings.filter(([, selector]) => matches(element, selector)).map(([name]) => name);
      let frame = parent;
      if (isRendered) {
        const [values, { left, top, width, height }] = [valuesOf(names, styleOf(element)), element.getBoundingClientRect()];
        // What holds the root grows with anything that is added beside it.
        const holdsRoot = !inRoot && contains(element, root);
        node.box = [left - (parent?.left ?? left), top - (parent?.top ?? top), width, holdsRoot ? 0 : height].map(Math.round);
        node.style = Object.fromEntries(names.flatMap((name, at) => (values[at] === parent?.values[at] ? [] : [[name, values[at]]])));
        node.drawing = drawing(element, isFullyStyled) || undefined;
        if (!inRoot || root === document.body) node.paints = paints(element) || undefined;
        if (!isLast && isControl(element) && isInView(element)) node.reachable = pointInView(element) !== null;
        frame = { values, left, top };
      }
      // Past the limits the markup is still compared, as one text.
      const isCut = depth >= MOST_DEPTH || taken.length > MOST_ELEMENTS;
      node.children = isCut
        ? [element.innerHTML]
        : childrenOf(element).flatMap((child) => (isElement(child) ? take(child, frame, inRoot || child === root, depth + 1) : child.nodeType === 3 ? [child.nodeValue ?? ""] : []));
      taken.push({ element, node });
      return /** @type {unknown[]} */ ([node]);
    }

    take(document.documentElement, null, document.documentElement === root, 0);
    const reach = reachByScrolling(taken.flatMap(({ element, node }) => (isLast && node.box && isControl(element) ? [element] : [])));
    const fresh = [];
    /** @type {Map<unknown, number | undefined>} */
    const numbered = new Map();
    for (const { element, node } of taken) {
      node.reachable ??= reach.get(element);
      node.children = node.children.map((/** @type {unknown} */ child) => numbered.get(child) ?? child);
      const text = stringify(node);
      if (!numbers.has(text)) fresh.push((numbers.set(text, numbers.size), node));
      numbered.set(node, numbers.get(text));
    }
    return { fresh, top: numbered.get(taken.at(-1)?.node), is_fully_styled: isFullyStyled, is_cut: taken.length > MOST_ELEMENTS };
  };
}

/** @param {Element | null} root */
export function outside(root) {
  const siblings = [];
  for (let node = root; node?.parentElement; node = node.parentElement) siblings.push(...node.parentElement.children);
  return siblings
    .filter((element) => !contains(element, root) && !matches(element, "head, script, link"))
    .map((element) => element.localName + (attribute(element, "id") ? `#${attribute(element, "id")}` : ""));
}

/** @param {Element | null} root @param {string[]} varying */
export function pageFacts(root, varying) {
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (document.activeElement ?? {});
  const holders = [];
  for (let node = root?.parentElement; node; node = node.parentElement) {
    // Classes, styles and data count only by what they do to the page's look.
    const own = attributesOf(node, varying).filter(([name]) => !/^(class|style|data-.*)$/.test(name));
    holders.push(...own.map(([name, value]) => `${node?.localName} ${name}="${value}"`));
  }
  const described = (/** @type {Element} */ element) => [...element.attributes].map(({ name, value }) => `${name}="${value}"`).join(" ");
  const modes = { editable: document.designMode === "on", fullscreen: document.fullscreenElement, "pointer lock": document.pointerLockElement };
  return {
    address: location.href,
    title: document.title,
    focus: focused(),
    selection: typeof selectionStart === "number" ? `characters ${selectionStart} to ${selectionEnd}` : String(getSelection()),
    scroll: `${Math.round(scrollX)},${Math.round(scrollY)}`,
    overflow: document.documentElement.scrollWidth > innerWidth ? "the page scrolls sideways" : "",
    history: `${history.length} entries`,
    name: window.name,
    attributes: holders.toSorted().join(", "),
    head: [...document.querySelectorAll(TOLD_IN_THE_HEAD)].map(described).join("; "),
    mode: Object.entries(modes).flatMap(([name, isOn]) => (isOn ? [name] : [])).join(", "),
  };
}
