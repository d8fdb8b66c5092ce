/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} testId
 * @param {(Node | string)[]} children
 */
export function marked(tag, testId, ...children) {
  return element(tag, { "data-testid": testId }, ...children);
}

/** @param {string} testId @param {string} label @param {() => void} onClick */
export function button(testId, label, onClick) {
  const node = element("button", { type: "button", "data-testid": testId }, label);
  node.addEventListener("click", onClick);
  return node;
}

/** @param {string} testId */
export function textInput(testId) {
  return element("input", { type: "text", autocomplete: "off", "data-testid": testId });
}

/** @param {string} label @param {HTMLInputElement} input @param {Node[]} buttons */
export function field(label, input, ...buttons) {
  return element("div", {}, element("label", {}, label, input), ...buttons);
}

/** @param {HTMLElement} list @param {string} rowId @param {string[]} texts */
export function fill(list, rowId, texts) {
  list.replaceChildren(...texts.map((text) => marked("li", rowId, text)));
}
