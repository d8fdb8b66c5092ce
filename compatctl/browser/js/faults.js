// Plants one visual fault in a page, and tells from the layout and the computed styles whether it took effect.

const ID = "compat-planted";
const SENTENCE = "The last ferry leaves the harbour at ten, and tickets are sold on board.";
const [LEAST_CONTRAST, LEAST_VISIBLE_CONTRAST] = [3, 1.3];

/** @param {string} tag @param {string} style @param {(Node | string)[]} children */
function make(tag, style, ...children) {
  const node = document.createElement(tag);
  node.style.cssText = style;
  node.append(...children);
  return node;
}

/** @param {string} colour As computed. */
const channels = (colour) => (colour.match(/[\d.]+/g) ?? []).map(Number);

/** @param {Element | null} element @returns {number[]} */
function backdrop(element) {
  if (!element) return [255, 255, 255];
  const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
  return alpha > 0 ? [red, green, blue] : backdrop(element.parentElement);
}

/** @param {number[]} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((value) => (value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {Element} element */
function contrast(element) {
  const [one, other] = [channels(getComputedStyle(element).color), backdrop(element)].map(luminance);
  return (Math.max(one, other) + 0.05) / (Math.min(one, other) + 0.05);
}

/** @param {Element | null} element */
function isReachable(element) {
  const box = element?.getBoundingClientRect();
  return Boolean(box && document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2) === element);
}

/** Moves the text's colour that far from its background's. @param {HTMLElement} node @param {number} steps */
function fade(node, steps) {
  node.style.color = `rgb(${backdrop(node).map((value) => value + (value > 127 ? -steps : steps * 0.75))})`;
}

/**
 * `shows` must be false once the sound `element` is in the page, and true after `spoil`.
 * @type {Record<string, {element(): HTMLElement, spoil(node: HTMLElement): void, shows(node: HTMLElement): boolean, onPage?: boolean}>}
 */
const FAULTS = {
  "low-contrast": {
    element: () => make("p", "", SENTENCE),
    spoil: (node) => fade(node, 60),
    shows: (node) => contrast(node) < LEAST_CONTRAST,
  },
  "invisible-text": {
    element: () => make("p", "", SENTENCE),
    spoil: (node) => fade(node, 12),
    shows: (node) => contrast(node) < LEAST_VISIBLE_CONTRAST,
  },
  "clipped-text": {
    element: () => make("p", "", SENTENCE),
    spoil: (node) => void (node.style.cssText = "width: 8rem; height: 2.2rem; overflow: hidden"),
    shows: (node) => node.scrollHeight > node.clientHeight + 10 && getComputedStyle(node).overflowY === "hidden",
  },
  "sideways-overflow": {
    element: () => make("p", "", SENTENCE),
    spoil: (node) => void (node.style.width = "150vw"),
    shows: () => document.documentElement.scrollWidth > document.documentElement.clientWidth,
  },
  "covered-button": {
    element: () => make("div", "position: relative", make("button", "", "Buy tickets")),
    spoil: (node) => node.append(make("div", "position: absolute; inset: 0; background: gray")),
    shows: (node) => !isReachable(node.firstElementChild),
  },
  "invisible-layer": {
    element: () => make("div", "", make("button", "", "Buy tickets")),
    spoil: (node) => node.append(make("div", "position: fixed; inset: 0")),
    shows: (node) => !isReachable(node.firstElementChild),
  },
  "broken-image": {
    element: () => Object.assign(make("img", "display: block; width: 160px; height: 90px"), { alt: "The ferry" }),
    spoil: (node) => node.setAttribute("src", "/compat-missing.png"),
    shows: (node) => node instanceof HTMLImageElement && node.src !== "" && node.complete && node.naturalWidth === 0,
  },
  "scroll-lock": {
    element: () => make("div", "padding-top: 200vh", make("p", "", SENTENCE)),
    spoil: () => void (document.body.style.overflow = "hidden"),
    shows: (node) => getComputedStyle(document.body).overflowY === "hidden" && node.offsetHeight > innerHeight,
    onPage: true,
  },
  "pointer-events": {
    element: () => make("button", "", "Buy tickets"),
    spoil: () => void (document.body.style.pointerEvents = "none"),
    shows: (node) => !isReachable(node),
    onPage: true,
  },
  "undefined-variable": {
    element: () => make("p", "padding: 0.5rem; color: white; background: #0b53b8", SENTENCE),
    spoil: (node) => void (node.style.background = "var(--compat-undefined)"),
    shows: (node) => channels(getComputedStyle(node).backgroundColor)[3] === 0,
  },
};

/** Whether the fault shows already. @param {string} kind @param {string} root */
export function plant(kind, root) {
  const [fault, app] = [FAULTS[kind], document.querySelector(root)];
  const node = Object.assign(fault.element(), { id: ID });
  (app?.querySelector("main") ?? app)?.append(node);
  node.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (!node.checkVisibility() || fault.shows(node)) {
    node.remove();
    return false;
  }
  Object.defineProperty(globalThis, "__compatFault", { value: { node, onPage: fault.onPage } });
  fault.spoil(node);
  return fault.shows(node);
}

/** @returns {{node: HTMLElement, onPage?: boolean} | undefined} */
const planted = () => Reflect.get(globalThis, "__compatFault");

/** @param {string} kind */
export function isInEffect(kind) {
  const node = planted()?.node;
  return node !== undefined && node.isConnected && FAULTS[kind].shows(node);
}

/** Where a user would click the planted button, or null without one. */
export function plantedButton() {
  const box = document.querySelector(`button#${ID}, #${ID} button`)?.getBoundingClientRect();
  return box ? [box.left + box.width / 2, box.top + box.height / 2] : null;
}

/** The targets of the subject's notices that, read as selectors, lead to the fault. */
export function noticesOnFault() {
  /** @type {{ target: string }[]} */
  const notices = Reflect.get(globalThis, "__compatProbe")?.report().visual ?? [];
  const targets = notices.map(({ target }) => target);
  const { node, onPage } = planted() ?? {};
  return targets.filter((target) => {
    try {
      const found = document.querySelector(target);
      return onPage ? found === document.body || found === document.documentElement : node?.contains(found);
    } catch {
      return false;
    }
  });
}
