// Any value as short text that is the same in every page, and an object's state as such texts.

const { getPrototypeOf, getOwnPropertyDescriptors, keys } = Object;
const { apply } = Reflect;
const { stringify } = JSON;
const tagOf = Object.prototype.toString;
const [MOST_ITEMS, LONGEST_TEXT] = [24, 240];
// Clocks and counters, and links out of the object to the page around it.
const UNREAD = /^(_|on[a-z]+$)|[tT]ime(Stamp|Origin|line)?$|^(lastModified(Date)?|duration|overallProgress|stack|id$|key$|pending|bufferedAmount|ready|finished|closed|loaded|released|lost|installing|waiting|active|networkState|webkit\w+Count|buffered|played|seekable|validationMessage|view|ownerDocument|defaultView|baseURI|outerText|all|scripts|cookie|(previous|next)\w*Sibling|page[XY]|screen[XY]|offset(Top|Left))$/;

/** @type {WeakMap<object, string[]>} */
const gettersByPrototype = new WeakMap();

/** @param {object | null} prototype @returns {string[]} */
function gettersOf(prototype) {
  if (!prototype || prototype === Object.prototype) return [];
  let names = gettersByPrototype.get(prototype);
  if (!names) {
    const own = /** @type {Record<string, PropertyDescriptor>} */ (getOwnPropertyDescriptors(prototype));
    const readable = keys(own).filter((name) => own[name].get && !UNREAD.test(name));
    gettersByPrototype.set(prototype, (names = [...new Set([...readable, ...gettersOf(getPrototypeOf(prototype))])].toSorted()));
  }
  return names;
}

/** @param {unknown} value */
const kindOf = (value) => apply(tagOf, value, []).slice(8, -1);

/** Every program shares these, and the subject rightly adds to them. @param {any} value */
export const isShared = (value) =>
  /^(Window|Navigator|Performance|Storage|History|Location|Navigation|FontFaceSet|console|Math|JSON|Reflect)$/.test(kindOf(value)) ||
  value === document ||
  value === document.documentElement ||
  value === document.head ||
  value === document.body;

/** @param {string} text */
function clipped(text) {
  if (text.length <= LONGEST_TEXT) return text;
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return `${text.slice(0, LONGEST_TEXT)}... (#${(hash >>> 0).toString(36)})`;
}

/** @param {string} text */
const plain = (text) => text.replace(/lab\d+x/g, "labid").replace(/(b[\da-f]{8}\.app\.localhost)?:\d{5}\b|b[\da-f]{8}\.app\.localhost/g, "page");

export class Describer {
  /** @type {Map<unknown, string>} The program's own objects are told by their names. */
  names = new Map();

  /** @param {unknown} value */
  text(value, depth = 2) {
    try {
      return clipped(plain(this.#text(value, depth)));
    } catch (error) {
      return `unreadable: ${Object(error).name}`;
    }
  }

  /** By each part's name, such as ".title". @param {any} object */
  state(object) {
    /** @type {Record<string, string>} */
    const state = {};
    if (typeof object !== "object" || !object || isShared(object) || /Iterator|Generator|Promise/.test(kindOf(object))) return state;
    const getters = gettersOf(getPrototypeOf(object));
    if (!getters.length || object[Symbol.iterator] || /Buffer|View/.test(kindOf(object))) state[""] = this.#contentsOf(object);
    for (const name of getters) {
      try {
        state[`.${name}`] = this.text(object[name], 1);
      } catch (error) {
        state[`.${name}`] = `throws ${Object(error).name}`;
      }
    }
    return state;
  }

  /** @param {any} object */
  #contentsOf(object) {
    const name = this.names.get(object);
    this.names.delete(object);
    const text = this.text(object);
    if (name) this.names.set(object, name);
    return text;
  }

  /** @param {any} value @param {number} depth @returns {string} */
  #text(value, depth) {
    if (typeof value === "string") return value.startsWith("<!doctype html>\n") ? "the app's page" : stringify(value);
    if (typeof value === "symbol") return value.toString();
    if (Object(value) !== value) return Object.is(value, -0) ? "-0" : `${value}${typeof value === "bigint" ? "n" : ""}`;
    const [name, kind] = [this.names.get(value), kindOf(value)];
    if (name) return name;
    if (typeof value === "function") return "a function";
    if (isShared(value)) return value === window ? "window" : (value.localName ?? kind);
    if (kind === "Object" && value.window === value) return "another window";
    if (/Error$|Exception$/.test(kind)) return `${value.name}${value.message === "lab" ? ": lab" : ""}`;
    if (kind === "Date") return Math.abs(value - Date.now()) < 1e8 ? "about now" : `Date ${Number(value)}`;
    if (/^(RegExp|URL|String|Number|Boolean|Trusted\w+)$/.test(kind)) return `${kind} ${value}`;
    if (typeof value.nodeType === "number") return value.outerHTML ?? `${value.nodeName} ${stringify(value.nodeValue ?? value.innerHTML ?? value.textContent)}`;
    if (/^(Shared)?ArrayBuffer$/.test(kind)) return `${kind} [${value.byteLength ? new Uint8Array(value) : ""}]`;
    if (kind === "DataView") return `DataView of ${this.#text(value.buffer, 1)}`;
    if (ArrayBuffer.isView(value)) return `${kind} [${value}]`;
    if (depth < 0 || kind === "Promise") return kind;
    if (value[Symbol.iterator]) return `${kind === "Array" ? "" : `${kind} `}[${this.#items(value, depth)}]`;
    const isPlain = kind === "Object";
    if (!isPlain && depth < 1) return kind;
    const parts = (isPlain ? keys(value).filter((key) => key.length < 3 || !UNREAD.test(key)) : gettersOf(getPrototypeOf(value))).map((key) => {
      try {
        return `${key}: ${this.#text(value[key], depth - 1)}`;
      } catch {
        return `${key} throws`;
      }
    });
    return `${isPlain ? "" : `${kind} `}{${parts.join(", ")}}`;
  }

  /** @param {Iterable<any>} items @param {number} depth */
  #items(items, depth) {
    const texts = [];
    for (const item of items) {
      if (texts.length === MOST_ITEMS) break;
      if (item?.localName !== "script" && item?.[0] !== "date") texts.push(this.#text(item, depth - 1));
    }
    return texts.join(", ");
  }
}
