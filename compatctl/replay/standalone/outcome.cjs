// A visit's outcome as tables, and the values at one place in them.
const { isDeepStrictEqual } = require("node:util");

/** @typedef {Record<string, any>} Row */
/** @typedef {{ table: string, where: Row, path: string[], is_counted: boolean }} Place */

/** @param {any} node @param {string} inherited @returns {Row[]} */
function elements(node, inherited) {
  if (!node?.tag || /^(script|link)$/.test(node.tag)) return [];
  const { children = [], ...own } = node;
  const locator = own.attributes["data-testid"] || own.attributes.id || inherited;
  const text = children.filter((/** @type {unknown} */ child) => typeof child === "string").join("");
  return [{ ...own, locator, text }, ...children.flatMap((/** @type {unknown} */ child) => elements(child, locator))];
}

/** @param {Row} read What the observer read. @param {Record<string, Row[]>} others @returns {Record<string, Row[]>} */
function tablesOf(read, others) {
  const tables = {
    ...others,
    screen: [read.screen],
    elements: elements(read.dom, "root"),
    rendered: read.rendered ?? [],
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
