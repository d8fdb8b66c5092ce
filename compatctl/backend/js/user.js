// Real input for checks and generated programs. Each gesture gives the events that it raised, and what became of them.
import { askBrowser, natives } from "./driver.js";

/** @typedef {import("./driver.js").Command} Command */

export const UNSUPPORTED = Symbol("unsupported");
const TYPES = `pointerdown mousedown focusin pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput
  input change submit formdata copy cut paste dragstart touchstart touchend compositionstart compositionend`.split(/\s+/);
/** @type {Record<string, number>} */
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, Backspace: 8, ArrowLeft: 37 };
/** @type {Record<string, number>} */
const MODIFIERS = { "": 0, Control: 2, Shift: 8 };

/** @param {HTMLElement} target @param {(x: number, y: number) => Command[]} commands */
async function send(target, commands, types = TYPES) {
  /** @type {{ event: Event, where: string }[]} */
  const heard = [];
  const onTarget = (/** @type {Event} */ event) => (heard[heard.length] = { event, where: "its target" });
  const onWindow = (/** @type {Event} */ event) => (heard[heard.length] = { event, where: "the window" });
  const listen = (/** @type {string} */ verb) => {
    const native = natives[`EventTarget.prototype.${verb}EventListener`];
    for (const type of types) for (const [at, listener] of [[target, onTarget], [window, onWindow]]) native.call(at, type, listener, { passive: true });
  };
  target.scrollIntoView({ block: "center" });
  const { x, y, width, height } = target.getBoundingClientRect();
  listen("add");
  const wasDone = await askBrowser(commands(x + Math.min(width / 2, 9), y + Math.min(height / 2, 9)));
  await frames();
  listen("remove");
  if (!wasDone) throw UNSUPPORTED;
  const told = heard.map(({ event, where }) => `${event.type} at ${where}${event.defaultPrevented ? ", prevented" : ""}`);
  // How many moves a gesture makes depends on the frame rate.
  return types === TYPES ? told.join("; ") : [...new Set(told)].toSorted().join("; ");
}

async function frames() {
  for (const _ of [1, 2]) await new Promise((resolve) => natives.requestAnimationFrame.call(globalThis, resolve));
}

/** @param {string} type @param {number} x @param {number} y @returns {Command} */
const mouse = (type, x, y, more = {}) => ["Input.dispatchMouseEvent", { type, x, y, ...more }];

/** @param {number} x @param {number} y */
const click = (x, y, button = "left", clickCount = 1, modifiers = 0) => ["mousePressed", "mouseReleased"].map((type) => mouse(type, x, y, { button, clickCount, modifiers }));

/** @param {string} key @returns {Command[]} */
function press(key, more = {}) {
  const text = "commands" in more ? "" : key === "Enter" ? "\r" : key in KEY_CODES ? "" : key;
  const described = { key, windowsVirtualKeyCode: KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0) };
  return [
    ["Input.dispatchKeyEvent", { type: text ? "keyDown" : "rawKeyDown", text, ...described, ...more }],
    ["Input.dispatchKeyEvent", { type: "keyUp", ...described }],
  ];
}

/** @satisfies {Record<string, (target: HTMLElement, ...more: any[]) => Promise<unknown>>} */
export const user = {
  click: (target, held = "") => send(target, (x, y) => click(x, y, "left", 1, MODIFIERS[held])),
  doubleClick: (target) => send(target, (x, y) => [...click(x, y), ...click(x, y, "left", 2)]),
  rightClick: (target) => send(target, (x, y) => click(x, y, "right")),
  hover: (target) =>
    send(target, (x, y) => [mouse("mouseMoved", 799, 1), mouse("mouseMoved", x, y), mouse("mouseMoved", 799, 1)], ["mousemove", "pointermove"]),
  drag: (target) =>
    send(
      target,
      (x, y) => [
        ["Input.setInterceptDrags", { enabled: true }],
        click(x, y)[0],
        ...[20, 40].map((right) => mouse("mouseMoved", x + right, y, { button: "left" })),
        ["Input.cancelDragging"],
        ["Input.setInterceptDrags", { enabled: false }],
        click(x + 40, y)[1],
      ],
      ["mousedown", "dragstart"],
    ),
  tap: (target) =>
    send(
      target,
      (x, y) => [
        ["Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] }],
        ["Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }],
      ],
      ["touchstart", "touchend"],
    ),
  /** How far the page has come by now does not repeat, so that is told only where it must not move at all. */
  async wheel(target, held = "", isCancelled = false) {
    await frames();
    let before = 0;
    const turn = (/** @type {number} */ x, /** @type {number} */ y) => {
      before = scrollY;
      return [mouse("mouseWheel", x, Math.max(y, 9), { deltaX: 0, deltaY: 40, modifiers: MODIFIERS[held] })];
    };
    const heard = await send(target, turn, ["wheel"]);
    if (isCancelled) await frames();
    const hasMoved = isCancelled && scrollY !== before;
    target.remove();
    return hasMoved ? `${heard}; the page scrolls` : heard;
  },
  press: (target, /** @type {string[]} */ ...keys) => (target.focus(), send(target, () => keys.flatMap((key) => press(key)))),
  compose: (target) => (
    target.focus(),
    send(target, () => [
      ["Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 }],
      ["Input.insertText", { text: "に" }],
    ])
  ),
  /** Every tab shares the clipboard, so what is pasted is not kept. @param {HTMLElement} target @param {"copy" | "cut" | "paste"} command */
  async edit(target, command) {
    target.focus();
    const shortcut = (/** @type {string} */ key, /** @type {string} */ name) => press(key, { modifiers: 2, commands: [name] });
    const heard = await send(target, () => [...shortcut("a", "selectAll"), ...shortcut({ copy: "c", cut: "x", paste: "v" }[command], command)], [command, "keydown"]);
    if (command === "paste") Object.assign(target, { value: "", textContent: "" }).blur();
    return heard;
  },
};
