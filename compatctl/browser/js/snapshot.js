// What the page holds at the end of a visit: the elements under its root, and what belongs to the page as a whole.
import { MOST_ELEMENTS, childrenOf, focused, isElement, isVisible } from "./tree.js";

const MOST_DEPTH = 60;
const TOLD_IN_THE_HEAD = `base, link[rel~=icon], link[rel=canonical], link[rel=manifest], meta[http-equiv]:not([http-equiv=origin-trial]),
  meta:is([name=viewport], [name=robots], [name=referrer], [name=description], [name=theme-color], [name=color-scheme])`;

/**
 * @typedef {object} Snapshot
 * @property {string} tag
 * @property {Record<string, string>} [attributes]
 * @property {string} [value]
 * @property {boolean} [checked]
 * @property {boolean} [visible]
 * @property {string[]} [readings]
 * @property {(Snapshot | string)[]} [children]
 */

/** @param {Element} element @param {string[]} varying */
const attributesOf = (element, varying) =>
  [...element.attributes].map(({ name, value }) => [name, varying.includes(name) ? "(varies)" : value]);

/** @param {Element} root @param {Record<string, string>} screen @param {string[]} varying */
export function snapshot(root, screen, varying) {
  const readings = Object.entries(screen);
  let elements = 0;
  /**
   * @param {Element} element
   * @param {number} depth
   * @returns {Snapshot}
   */
  function take(element, depth) {
    /** @type {Snapshot} */
    const node = { tag: element.localName, attributes: Object.fromEntries(attributesOf(element, varying)) };
    if (element.matches("input, textarea, select")) node.value = /** @type {HTMLInputElement} */ (element).value;
    if (element.matches("input[type=checkbox], input[type=radio]")) node.checked = element.matches(":checked");
    node.visible = isVisible(element);
    node.readings = readings.filter(([, selector]) => element.matches(selector)).map(([name]) => name);
    if (node.tag === "script") return node;
    // Past the limits the markup is still compared, as one text.
    if (depth >= MOST_DEPTH || ++elements > MOST_ELEMENTS) return { ...node, children: [element.innerHTML] };
    node.children = childrenOf(element).flatMap(
      /** @returns {(Snapshot | string)[]} */
      (child) => (isElement(child) ? [take(child, depth + 1)] : child.nodeType === 3 ? [child.nodeValue ?? ""] : []),
    );
    return node;
  }
  return take(root, 0);
}

/** @param {Element | null} root */
export function outside(root) {
  const siblings = [];
  for (let node = root; node?.parentElement; node = node.parentElement) siblings.push(...node.parentElement.children);
  return siblings
    .filter((element) => !element.contains(root) && !element.matches("head, script, link"))
    .map((element) => element.localName + (element.id ? `#${element.id}` : ""));
}

/** @param {Element | null} root @param {string[]} varying */
export function pageFacts(root, varying) {
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (document.activeElement ?? {});
  const holders = [];
  for (let node = root?.parentElement; node; node = node.parentElement) {
    // Classes, styles and data count only by what they do to the page's look.
    const attributes = attributesOf(node, varying).filter(([name]) => !/^(class|style|data-.*)$/.test(name));
    holders.push(...attributes.map(([name, value]) => `${node?.localName} ${name}="${value}"`));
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
