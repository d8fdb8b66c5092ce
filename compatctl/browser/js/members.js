// The members of the platform, as they are at one moment.

/** @typedef {Map<string, { object: any, members: Record<string | symbol, PropertyDescriptor> }>} Snapshot */

export const { getPrototypeOf, getOwnPropertyDescriptor } = Object;
export const { apply, ownKeys } = Reflect;
const SINGLETONS = `document history navigator performance crypto crypto.subtle customElements screen indexedDB caches scheduler
  navigation cookieStore trustedTypes speechSynthesis visualViewport document.fonts document.implementation navigator.serviceWorker
  navigator.clipboard navigator.geolocation navigator.mediaDevices navigator.permissions navigator.storage navigator.locks
  navigator.credentials document.documentElement document.head document.body`.split(/\s+/);

/** @param {any} realm @param {string} path */
export function objectAt(realm, path) {
  const start = { __proto__: null, TypedArray: getPrototypeOf(realm.Int8Array) };
  try {
    return path.split(".").reduce((/** @type {any} */ at, name) => (name ? (at === realm && Reflect.get(start, name)) || at[name] : at), realm);
  } catch {
    return undefined;
  }
}

/** Every object that holds members of the platform, by its path. @param {any} realm @returns {Snapshot} */
export function snapshot(realm) {
  /** @type {Snapshot} */
  const holders = new Map();
  const seen = new Set();
  /** @param {string} path @param {any} object */
  function add(path, object) {
    if (Object(object) !== object || seen.has(object)) return;
    seen.add(object);
    // What the browser makes on first use, such as Temporal, it makes for the realm that asks.
    const members = realm.Object.getOwnPropertyDescriptors(object);
    holders.set(path, { object, members });
    if (typeof object === "function") return void (object.prototype?.constructor === object && add(`${path}.prototype`, object.prototype));
    for (const name of path.includes(".") ? [] : Object.getOwnPropertyNames(members)) {
      const { value } = members[name];
      const isAlias = typeof value === "function" && value.name !== name;
      if (/^([A-Z]|console$)/.test(name) && !isAlias) add(path ? `${path}.${name}` : name, value);
    }
  }
  add("", realm);
  for (const path of ["TypedArray", ...SINGLETONS]) add(path, objectAt(realm, path));
  return holders;
}

/** @param {any} object @param {string | symbol} key @returns {PropertyDescriptor | undefined} */
export const found = (object, key) => (object ? (getOwnPropertyDescriptor(object, key) ?? found(getPrototypeOf(object), key)) : undefined);

/** @param {string} path @param {string | symbol} key */
export const nameOf = (path, key) => (typeof key === "symbol" ? `${path}[${key.description}]` : `${path}${path && "."}${key}`);

/** @param {PropertyDescriptor | undefined} one @param {PropertyDescriptor | undefined} other */
export const isSame = (one, other) => one && other && Object.is(one.value, other.value) && one.get === other.get && one.set === other.set;
