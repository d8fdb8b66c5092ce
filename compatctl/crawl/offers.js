// What a person could do next on the page, for the crawl to choose from. It defines `__compatOffers`.
import { FIELDS, allElements, isOutOfUse, isUsable, nameOf, roleOf, search, shownText, tidy, withCachedRoles } from "../browser/js/locators.js";
import { leftOut, pointInView, reachablePoint, styleOf } from "../browser/js/tree.js";
import { delegated, eventsOf, watchCalls, watchListeners } from "./listeners.js";
import { watchWaiting } from "./waiting.js";

const MOST_OFFERS = 400;
const MOST_IN_ONE_PLACE = 40;
const LONGEST_NAME = 60;
const LEAST_SURFACE = [200, 120];
const CLICKED_ROLES = /^(button|tab|menuitem.*|option|treeitem|combobox)$/;
const TYPED = `textarea, [contenteditable]:not([contenteditable=false]),
  input:not([type=button], [type=submit], [type=reset], [type=image], [type=file], [type=checkbox], [type=radio], [type=range], [type=color])`;
/** React numbers its ids in letters too, as in `_r_n_`, and the next visit may count otherwise. */
const COUNTED_ID = /(^|[-_])r_|^[^a-z]*([a-z]{1,2}[^a-z]+)*[a-z]{0,2}$/i;
const ROWS = "li, tr, [role=row], [role=listitem], [class*=item], [class*=card]";
const FORMS = "form, dialog, [role=dialog], [role=form]";
/** By gesture: the events that ask for it. */
const GESTURES = Object.entries({
  double_click: /^dblclick$/,
  right_click: /^contextmenu$/,
  hover: /^(mouse|pointer)(enter|over)$/,
  drag: /^(dragstart|pointerdown|mousedown|touchstart)$/,
  drop: /^(drop|dragover)$/,
  follow: /^(pointer|mouse)move$/,
  wheel: /^(wheel|scroll)$/,
  keys: /^key(down|up|press)$/,
});

/** @param {Element | null} element */
const cursorOf = (element) => (element ? styleOf(element).cursor : "");

/** @param {Element} element @param {string[]} events */
function kindOf(element, events) {
  if (element.matches(":disabled, [aria-disabled=true], input[type=reset], input[type=color], option, label, html, body")) return null;
  if (element.matches(TYPED)) return element.hasAttribute("readonly") ? "button" : "field";
  if (element.matches("select")) return "list";
  if (element.matches("a[href]")) return "link";
  const [role, { width, height }, cursor] = [roleOf(element), element.getBoundingClientRect(), cursorOf(element)];
  if (/^(checkbox|radio|switch)$/.test(role)) return "checkbox";
  if (role === "slider") return "slider";
  if (role === "link" || CLICKED_ROLES.test(role)) return "button";
  const isOwnCursor = cursor !== cursorOf(element.parentElement);
  if (element.matches("[draggable=true], [aria-roledescription*=drag i], [aria-roledescription*=sort i]") || (isOwnCursor && /grab|move|resize/.test(cursor))) return "handle";
  const isPressed = events.some((type) => /^(click|(mouse|pointer)(down|up))$/.test(type));
  if (width >= LEAST_SURFACE[0] && height >= LEAST_SURFACE[1] && !(isOwnCursor && cursor === "pointer")) {
    const isDrawnOn = element.localName === "canvas" || (isPressed && element.querySelectorAll("a, button, input").length < 3);
    if (isDrawnOn) return "surface";
  } else if (isPressed || (isOwnCursor && cursor === "pointer")) {
    return element.parentElement?.closest("a[href], button") ? null : "button";
  }
  return events.some((type) => GESTURES.some(([, asks]) => asks.test(type))) || scrolls(element) ? "region" : null;
}

/** @param {Element} element */
const scrolls = (element) => element.scrollHeight > element.clientHeight + 100 && /auto|scroll/.test(styleOf(element).overflowY);

/** @param {Element | null | undefined} element @returns {string} */
function cssOf(element) {
  const [testId, id] = [element?.getAttribute("data-testid"), element?.getAttribute("id")];
  if (!element) return "";
  if (testId && /^[A-Za-z_-]+$/.test(testId)) return `[data-testid=${testId}]`;
  const name = id && /^[A-Za-z_-]+$/.test(id) && !COUNTED_ID.test(id) ? `#${id}` : element.classList[0] && `.${CSS.escape(element.classList[0])}`;
  return `${CSS.escape(element.localName)}${name || ""}`;
}

/** All that tells what it is for. @param {Element} element */
function wordsOf(element) {
  const described = [element, ...[...element.querySelectorAll("*")].slice(0, 5)];
  const names = ["id", "name", "title", "aria-label", "data-testid", "autocomplete", "placeholder", "formaction", "data-method", "data-action", "data-icon", "alt"];
  // Classes name a button's icon, but those of a layout are often such as "clearfix" and "no-drop".
  const classes = described.flatMap((each) => [...each.classList]).filter((name) => !/clear-?fix|truncate|reset|drop|[:[]/i.test(name));
  return [...described.flatMap((each) => names.map((name) => each.getAttribute(name) ?? "")), ...classes].join(" ").slice(0, 500);
}

/** @param {Element} element */
function isInView(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return left + width / 2 >= 0 && top + height / 2 >= 0 && left + width / 2 < innerWidth && top + height / 2 < innerHeight;
}

/** @typedef {{ element: Element, kind: string, events: string[] }} Found */
function found() {
  const [bySelector, hovered] = [delegated(), new Set()];
  /** @type {Found[]} */
  const every = [];
  for (const element of allElements()) {
    const { width, height } = element.getBoundingClientRect();
    if (element.matches("input[type=file]:enabled")) {
      every.push({ element, kind: "file", events: [] });
    } else if (isUsable(element) && width > 1 && height > 1) {
      const events = eventsOf(element, bySelector);
      const kind = kindOf(element, events);
      if (kind && !isOutOfUse(element)) every.push({ element, kind, events });
    } else if (element.matches("button, a[href]")) {
      hovered.add(element.parentElement?.closest(ROWS)); // A style may show it while the mouse is over its row.
    }
  }
  for (const row of hovered) if (row && isUsable(row)) every.push({ element: row, kind: "region", events: ["mouseover"] });
  const shown = every.filter(({ element, kind }) => kind !== "file" && isInView(element));
  const covered = new Set(shown.filter(({ element, kind }) => !pointInView(element, kind === "surface" ? [0.5, 0.5] : undefined)));
  // What lies outside the window is taken to be as covered as most of what is in it.
  const isBehindADialog = 2 * covered.size > shown.length;
  const topmost = shown.find((each) => !covered.has(each))?.element.closest(FORMS);
  return every.filter((each) => !covered.has(each) && (!isBehindADialog || shown.includes(each) || topmost?.contains(each.element)));
}

/** @param {string[]} masks @param {string[]} members Those that the subject patches. @param {number} quietMs */
export function watchOffers(masks, members, quietMs) {
  leftOut.selector = masks.join(",");
  watchListeners();
  const waitsForNothing = watchWaiting(quietMs);
  const takeCalled = watchCalls(members);
  /** @type {Element[]} */
  let offered = [];

  /** @param {Found} each @param {(Element | null)[]} forms */
  function offerOf({ element, kind, events }, forms) {
    const isNative = element.matches("input, textarea, button, select");
    // A custom element's members are the app's code, which may throw or have effects.
    const field = /** @type {HTMLInputElement & HTMLSelectElement} */ (isNative ? element : {});
    const { type, value, required, checked, min, max, pattern, placeholder, accept, minLength, maxLength, options } = field;
    const [form, link] = [element.closest(FORMS), kind === "link" ? /** @type {HTMLAnchorElement} */ (element) : null];
    if (form && !forms.includes(form)) forms.push(form);
    return {
      kind,
      name: (nameOf(element) || (kind === "button" || kind === "handle" ? tidy(shownText(element)) : "")).slice(0, LONGEST_NAME),
      words: kind === "surface" || kind === "region" ? "" : wordsOf(element),
      place: [element.parentElement?.parentElement, element.parentElement, element].map(cssOf).join(">"),
      gestures: [...GESTURES.flatMap(([name, asks]) => (events.some((each) => asks.test(each)) ? [name] : [])), ...(scrolls(element) ? ["wheel"] : [])],
      area: Math.round(element.clientWidth * element.clientHeight),
      address: typeof link?.href === "string" ? link.href : "",
      opens_a_tab: link?.target === "_blank",
      downloads: Boolean(link?.hasAttribute("download")),
      type: isNative ? type : kind === "field" ? "rich" : "",
      is_empty: kind === "checkbox" ? !(checked || element.matches("[aria-checked=true]")) : !(isNative ? value : element.textContent?.trim()),
      is_refused: element.matches(":user-invalid, [aria-invalid=true], .is-invalid, .ng-invalid.ng-dirty"),
      is_required: Boolean(required) || element.matches("[aria-required=true]"),
      form: form && forms.indexOf(form),
      form_action: form?.getAttribute("action") ?? "",
      limits: isNative ? { min, max, pattern, placeholder, accept, shortest: minLength, longest: maxLength } : {},
      choices: [...(options ?? [])].filter((each) => each.value && !each.disabled && !each.selected).map(({ text }) => text).slice(0, 20),
    };
  }

  function screen() {
    const [forms, counts] = [/** @type {Element[]} */ ([]), new Map()];
    const kept = found().filter(({ element }) => {
      const place = `${cssOf(element.parentElement)}>${cssOf(element)}`;
      return counts.set(place, (counts.get(place) ?? 0) + 1).get(place) <= MOST_IN_ONE_PLACE;
    });
    offered = kept.slice(0, MOST_OFFERS).map(({ element }) => element);
    const named = allElements().flatMap((each) => each.getAttribute("aria-keyshortcuts")?.split(" ") ?? []);
    return {
      address: location.href,
      is_html: /html/.test(document.contentType),
      offers: kept.slice(0, MOST_OFFERS).map((each, number) => ({ number, ...offerOf(each, forms) })),
      takes_keys: [window, document, document.body].some((each) => each && eventsOf(each).some((type) => type.startsWith("key"))),
      shortcuts: [...new Set(named)],
      scrolls: document.documentElement.scrollHeight > innerHeight + 100,
      members: takeCalled(),
    };
  }

  /** Its plainest locator, or null if it cannot be reached. @param {number} number @param {[number, number] | null} at @param {boolean} byWords */
  function describe(number, at, byWords) {
    const element = offered[number];
    const isFile = element?.matches("[type=file]");
    if (!element?.isConnected || !(isFile || (isUsable(element) && !element.matches(":disabled") && reachablePoint(element, at ?? undefined)))) return null;
    const [role, name, text] = [roleOf(element), nameOf(element), tidy(shownText(element))];
    // Words with a number often hold a count or a time.
    const lasts = (/** @type {string} */ words) => byWords && !isFile && /^\D*\p{L}\D*$/u.test(words) && words.length <= LONGEST_NAME;
    const ways = [
      lasts(name) && element.matches(FIELDS) && { label: name },
      lasts(name) && role && { role, name },
      lasts(text) && { text },
      { css: isFile ? "input[type=file]" : cssOf(element) },
      { css: `${cssOf(element.parentElement)} > ${cssOf(element)}` },
    ];
    for (const way of ways) {
      const nth = way ? search(way).found.filter((each) => (isFile ? each.matches(":enabled") : isUsable(each))).indexOf(element) + 1 : 0;
      if (nth) return { ...way, nth, at };
    }
    return null;
  }

  Object.defineProperty(globalThis, "__compatOffers", { value: { screen: () => withCachedRoles(screen), describe, waitsForNothing } });
}
