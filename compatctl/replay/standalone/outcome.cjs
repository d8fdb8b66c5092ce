// A visit's outcome as tables, and the values at one place in them.
const { isDeepStrictEqual } = require("node:util");

/** @typedef {Record<string, any>} Row */
/** @typedef {{ table: string, where: Row, path: string[], is_counted: boolean }} Place */

const DEFAULTS = { attributes: {}, visible: true, is_root: false, style: {}, drawing: "", paints: false };

/** @param {Row[]} every @param {number} number @param {string} inherited @param {string} path @param {boolean} isInRoot @returns {Row[]} */
function elements(every, number, inherited, path, isInRoot) {
  const { children = [], ...own } = /** @type {Row} */ ({ ...DEFAULTS, ...every[number] });
  const locator = own.attributes["data-testid"] || own.attributes.id || (own.is_root ? "root" : inherited);
  const [text, in_root] = [children.filter((/** @type {unknown} */ child) => typeof child === "string").join(""), isInRoot || own.is_root];
  const tags = new Map();
  const inner = children.flatMap((/** @type {number | string} */ child) => {
    if (typeof child === "string") return [];
    const { tag } = every[child];
    return elements(every, child, locator, `${path}/${tag}:${tags.set(tag, (tags.get(tag) ?? 0) + 1).get(tag)}`, in_root);
  });
  return [{ ...own, locator, text, path, in_root }, ...inner];
}

/** @param {Row} read What the observer read. @param {Record<string, Row[]>} others @returns {Record<string, Row[]>} */
function tablesOf(read, others) {
  const tables = {
    ...others,
    screen: [read.screen],
    elements: read.elements ? elements(read.elements.fresh, read.elements.top, "page", "", false) : [],
    shown: (read.screens?.slots ?? []).flatMap((/** @type {Row} */ { path, values }) =>
      values.map((/** @type {unknown[]} */ [, value]) => ({ path, value })),
    ),
  };
  const text = JSON.stringify(tables).replaceAll("test.app.localhost", "app.localhost");
  return JSON.parse(text.replace(/((?:\.localhost|127\.0\.0\.1)(?::|%3A))\d+/g, "$1PORT"));
}

/** @param {Record<string, Row[]>} tables @param {Place} place */
function valuesAt(tables, { table, where, path, is_counted }) {
  const rows = tables[table].filter((row) => Object.entries(where).every(([key, value]) => isDeepStrictEqual(row[key] ?? null, value)));
  return rows.map((row) => path.reduce((value, key) => value?.[key] ?? null, row)).slice(0, is_counted ? undefined : 1);
}

module.exports = { tablesOf, valuesAt };
