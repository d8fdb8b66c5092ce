// What a step needs of the page: where its element is, why it cannot be reached, and the inputs that have no gesture.
import { findElement, search } from "./locators.js";
import { firstBox, focusedElement, reachablePoint } from "./tree.js";

/** @typedef {import("./locators.js").Where} Aim */

/** @param {Element} field */
function announceChange(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  return true;
}

/** Where to click the element, in the top window, or null while `obstacle` has something to say. @param {Aim} where */
function locate(where) {
  const element = findElement(where);
  const point = element && !element.matches(":disabled") && reachablePoint(element, typeof where === "string" ? undefined : where.at);
  if (!point) return null;
  for (let frame = element.ownerDocument.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
    const { left, top } = frame.getBoundingClientRect();
    point[0] += left + frame.clientLeft;
    point[1] += top + frame.clientTop;
  }
  return point;
}

/** Why the element cannot be clicked. @param {Aim} where */
function obstacle(where) {
  const element = findElement(where);
  if (!element) {
    const { found, rivals = [] } = search(where);
    if (rivals.length > 1) return `is part of the text of ${rivals.length} elements, and the whole of none; give one's whole text`;
    return findElement(where, () => true) ? "is hidden" : found.length ? "matches too few elements" : "matches no element";
  }
  if (element.matches(":disabled")) return "is disabled";
  if (element.matches("select") && locate(where)) return "has no such option";
  const box = firstBox(element);
  if (!box.width || !box.height) return "has no size";
  const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  if (!hit) return "is outside the window, or the page takes no input";
  if (hit.contains(element)) return "lets clicks pass through it";
  return `is covered by ${hit.localName}${hit.id && `#${hit.id}`}${[...hit.classList].slice(0, 2).map((name) => `.${name}`).join("")}`;
}

export const aiming = {
  locate,
  obstacle,
  /** @param {Aim} where */
  shows: (where) => Boolean(findElement(where)?.checkVisibility({ opacityProperty: true }) ?? (search(where).rivals?.length ?? 0) > 1),
  /** The address that a click on it would go to, if it is a link. @param {Aim} where */
  linkOf(where) {
    const link = findElement(where)?.closest("a[href]");
    return link instanceof HTMLAnchorElement && link.origin === location.origin ? link.pathname + link.search : null;
  },
  takesPassword: () => Boolean(focusedElement()?.matches("[type=password i], [autocomplete$=password i], [autocomplete=one-time-code i]")),
  /** @param {Aim} where @param {string} wanted */
  choose(where, wanted) {
    const list = /** @type {HTMLSelectElement | undefined} */ (findElement(where));
    const option = [...(list?.options ?? [])].find(({ text, value }) => text === wanted || value === wanted);
    if (!list || !option || !locate(where)) return false;
    list.focus();
    list.selectedIndex = option.index;
    return announceChange(list);
  },
  /** Such a field is often hidden behind a button. @param {Aim} where @param {string} name @param {string} type @param {string} base64 */
  attach(where, name, type, base64) {
    const field = /** @type {HTMLInputElement | undefined} */ (findElement(where, (each) => each.matches("input[type=file]:enabled")));
    if (!field) return false;
    const chosen = new DataTransfer();
    chosen.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name, { type, lastModified: 0 }));
    field.files = chosen.files;
    return announceChange(field);
  },
};
