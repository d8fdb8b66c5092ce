const { stringify } = JSON;
const { isArray } = Array;
const { keys, getPrototypeOf } = Object;

/**
 * JSON text that no patch made after this ran can distort.
 * @param {any} value
 * @returns {string}
 */
export function json(value) {
  if (typeof value === "string") return stringify(value.toWellFormed());
  if (typeof value !== "object" || value === null) return stringify(value) ?? "null";
  // Such as a Date's or a URL's. Only for the two plain kinds does a `toJSON` lose what the value holds.
  if (!isArray(value) && getPrototypeOf(value) !== Object.prototype && typeof value.toJSON === "function") return json(value.toJSON());
  const names = isArray(value) ? null : keys(value);
  let text = "";
  for (let at = 0; at < (names ?? value).length; at++) {
    if (!names) text += `${text && ","}${json(value[at])}`;
    else if (value[names[at]] !== undefined) text += `${text && ","}${json(names[at])}:${json(value[names[at]])}`;
  }
  return names ? `{${text}}` : `[${text}]`;
}
