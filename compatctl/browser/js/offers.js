// What a user could do next on the page, for the crawl to choose from.
import { FIELDS, allElements, isUsable, matching, nameOf, roleOf, shownText } from "./locators.js";
import { reachablePoint, styleOf } from "./tree.js";

const MOST_OFFERS = 300;
const LONGEST_NAME = 60;
const CLICKED_ROLES = new Set(["link", "button", "checkbox", "radio", "switch", "tab", "menuitem", "option"]);
const TYPED = "textarea, [contenteditable]:not([contenteditable=false]), input:not([type=button], [type=submit], [type=reset], [type=image], [type=file], [type=checkbox], [type=radio], [type=range], [type=color])";

/** @param {Element} element */
function kindOf(element) {
  if (element.matches(":disabled, [readonly], [aria-disabled=true], input[type=file], input[type=reset], option")) return null;
  if (element.matches(TYPED)) return "field";
  if (element.matches("select")) return "list";
  if (CLICKED_ROLES.has(roleOf(element))) return roleOf(element);
  const looksClickable = (/** @type {Element | null} */ each) => each && styleOf(each).cursor === "pointer";
  return !element.matches("label") && looksClickable(element) && !looksClickable(element.parentElement) ? "button" : null;
}

/** @param {Element | null} element @returns {string} */
const cssOf = (element) => {
  const name = element?.id && !/\d/.test(element.id) ? `#${CSS.escape(element.id)}` : element?.classList[0] && `.${CSS.escape(element.classList[0])}`;
  return element ? `${element.localName}${name || ""}` : "";
};

/** All that tells what it is for. @param {Element} element */
function wordsOf(element) {
  const described = [element, ...[...element.querySelectorAll("*")].slice(0, 5)];
  const names = ["id", "name", "class", "href", "title", "aria-label", "data-testid", "autocomplete", "formaction", "data-method"];
  return [nameOf(element), ...described.flatMap((each) => names.map((name) => each.getAttribute(name) ?? ""))].join(" ").slice(0, 500);
}

/** @returns {Element[]} */
const offered = () => allElements().filter((element) => isUsable(element) && kindOf(element)).slice(0, MOST_OFFERS);

export function offers() {
  const elements = offered();
  const forms = [...new Set(elements.map((element) => element.closest("form")))];
  return elements.map((element) => {
    const { type, value, required, href, target, options } = /** @type {HTMLInputElement & HTMLAnchorElement & HTMLSelectElement} */ (element);
    const form = element.closest("form");
    const button = form?.querySelector("button:not([type=button]), [type=submit]");
    return {
      kind: kindOf(element),
      name: nameOf(element).slice(0, LONGEST_NAME),
      words: wordsOf(element),
      place: [element.parentElement?.parentElement ?? null, element.parentElement, element].map(cssOf).join(">"),
      type: element.localName === "input" || element.localName === "button" ? type : element.localName,
      is_empty: !(value ?? element.textContent),
      is_required: Boolean(required),
      form: form && forms.indexOf(form),
      form_action: form?.getAttribute("action") ?? "",
      form_name: button ? nameOf(button).slice(0, LONGEST_NAME) : "",
      leaves: element.matches("a[href]") && (target === "_blank" || element.hasAttribute("download") || !(href.startsWith(`${location.origin}/`) || href.startsWith("javascript:"))),
      choices: [...(options ?? [])].filter((option) => option.value && !option.disabled && !option.selected).map(({ text }) => text),
    };
  });
}

/** The plainest locator of that offer, or null if it cannot be reached. It leaves the page scrolled as it was. @param {number} index */
export function describe(index) {
  const element = offered()[index];
  const [x, y] = [scrollX, scrollY];
  const isReached = element && reachablePoint(element);
  scrollTo({ left: x, top: y, behavior: "instant" });
  if (!isReached) return null;
  const [role, name, text] = [roleOf(element), nameOf(element), shownText(element).replace(/\s+/g, " ").trim()];
  const isShort = (/** @type {string} */ words) => /\p{L}/u.test(words) && words.length <= LONGEST_NAME;
  const ways = [
    isShort(name) && element.matches(FIELDS) && { label: name },
    isShort(name) && role && { role, name },
    isShort(text) && { text },
    { css: cssOf(element) },
    { css: element.localName },
  ];
  for (const way of ways) {
    const nth = way ? matching(way).filter(isUsable).indexOf(element) + 1 : 0;
    if (nth) return { ...way, nth };
  }
  return null;
}
