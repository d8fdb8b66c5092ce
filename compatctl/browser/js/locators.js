// Finds elements by CSS, role, label or text, inside open shadow roots and frames of the page's origin too.
import { childrenOf, isElement, isVisible } from "./tree.js";

/** @typedef {{ role?: string, name?: string, label?: string, text?: string, css?: string, nth?: number }} Locator */
/** @typedef {string | Locator} Where */

const IMPLICIT_ROLES = Object.entries({
  link: "a[href], area[href]",
  button: "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])",
  checkbox: "input[type=checkbox]",
  radio: "input[type=radio]",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  searchbox: "input[type=search]",
  listbox: "select[multiple]",
  combobox: "select, input[list]",
  textbox: "input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])",
  heading: "h1, h2, h3, h4, h5, h6",
  option: "option",
  img: "img",
  dialog: "dialog",
  list: "ul, ol",
  listitem: "li",
  table: "table",
  row: "tr",
  cell: "td",
  columnheader: "th",
  navigation: "nav",
  main: "main",
  form: "form",
  article: "article",
});
export const FIELDS = "input, select, textarea, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=switch]";

/** @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

/** Parents first. @param {Element} element @returns {Element[]} */
export const allElements = (element = document.documentElement) => [element, ...childrenOf(element).filter(isElement).flatMap((child) => allElements(child))];

/** @param {Element} element */
export const roleOf = (element) => element.getAttribute("role")?.split(" ")[0] || (IMPLICIT_ROLES.find(([, selector]) => element.matches(selector))?.[0] ?? "");

/** What a user reads in it. @param {Node} node @returns {string} */
export function shownText(node) {
  if (!isElement(node)) return node.nodeType === 3 ? (node.nodeValue ?? "") : "";
  if (node.matches("script, style, noscript, textarea")) return "";
  if (!node.checkVisibility({ visibilityProperty: true }) && getComputedStyle(node).display !== "contents") return "";
  const text = childrenOf(node).map(shownText).join("");
  return node.matches("a, span, b, i, em, strong, mark, small, u") ? text : ` ${text} `;
}

/** Its accessible name, by the common rules. @param {Element} element */
export function nameOf(element) {
  const { labels, value } = /** @type {HTMLInputElement} */ (element);
  const root = /** @type {Document} */ (element.getRootNode());
  const sources = [
    () => (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => root.getElementById(id)?.textContent).join(" "),
    () => element.getAttribute("aria-label"),
    () => [...(labels ?? [])].map((label) => label.textContent?.replace(element.textContent ?? "", "")).join(" "),
    () => (element.matches("input:is([type=button], [type=submit], [type=reset])") ? value : element.getAttribute("alt")),
    () => (element.matches("input, select, textarea, [contenteditable]") ? "" : tidy(shownText(element)) || element.querySelector("[alt]")?.getAttribute("alt")),
    () => element.getAttribute("title"),
    () => element.getAttribute("placeholder"),
  ];
  return sources.values().map((source) => tidy(source())).find(Boolean) ?? "";
}

/** @param {Element[]} elements @param {string} wanted @param {(element: Element) => (string | null)[]} textsOf */
function saying(elements, wanted, textsOf) {
  const sought = tidy(wanted).toLowerCase();
  const texts = elements.map((element) => textsOf(element).map((text) => tidy(text).toLowerCase()));
  const whole = elements.filter((_, index) => texts[index].includes(sought));
  return whole.some(isVisible) ? whole : elements.filter((_, index) => texts[index].some((text) => text.includes(sought)));
}

/** Visible or not. @param {Where} where */
export function matching(where) {
  const { css, role, name, label, text } = typeof where === "string" ? /** @type {Locator} */ ({ css: where }) : where;
  if (css) {
    const plain = [...document.querySelectorAll(css)];
    return plain.length ? plain : allElements().filter((element) => element.matches(css));
  }
  if (role) {
    const ofRole = allElements().filter((element) => roleOf(element) === role);
    return name ? saying(ofRole, name, (element) => [nameOf(element)]) : ofRole;
  }
  if (label) return saying(allElements().filter((element) => element.matches(FIELDS)), label, (field) => [nameOf(field), field.getAttribute("placeholder")]);
  const found = saying(allElements(), text ?? "", (element) => [shownText(element)]);
  return found.filter((element) => !childrenOf(element).some((child) => isElement(child) && found.includes(child)));
}

/** A box that is drawn by its label is often transparent itself, and still takes clicks. @param {Element} element */
export const isUsable = (element) => isVisible(element) || (element.matches("input") && element.checkVisibility({ visibilityProperty: true }) && isVisible(element.parentElement ?? element));

/** @param {Where} where @returns {Element | undefined} */
export const findElement = (where, among = isUsable) => matching(where).filter(among)[typeof where === "string" ? 0 : (where.nth ?? 1) - 1];
