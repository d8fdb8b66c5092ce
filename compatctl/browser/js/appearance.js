// How an element looks: its computed style, and what it draws that neither its text nor its style tells.
import { styleOf } from "./tree.js";

// The box has these, or another property says the same in physical terms.
const REDUNDANT = /^(--|margin|inset|(width|height|top|left|right|bottom)$|grid-template-(rows|columns))|(^|-)(block|inline)(-|$)|-origin$|^(border|corner)-(start|end)/;
const PSEUDO_PROPERTIES = ["content", "color", "background-color", "opacity", "visibility", "display", "position"];
const THUMBNAIL_PIXELS = 48;

/** @param {string[]} names @param {CSSStyleDeclaration} style */
export const valuesOf = (names, style) => names.map((name) => style.getPropertyValue(name));

export const everyProperty = () => [...getComputedStyle(document.documentElement)].filter((name) => !REDUNDANT.test(name));

/** @param {HTMLCanvasElement} canvas */
function digestOf(canvas) {
  try {
    const small = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS).getContext("2d"));
    small.imageSmoothingQuality = "high";
    small.drawImage(canvas, 0, 0, THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
    const { data } = small.getImageData(0, 0, THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
    return data.some(Boolean) ? `picture-${data.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 1) >>> 0}` : "blank";
  } catch {
    return "unreadable"; // It has no size, or shows another origin's image.
  }
}

/** @param {Element} element @param {boolean} withPseudoElements */
export function drawing(element, withPseudoElements) {
  const parts = [];
  for (const pseudo of withPseudoElements ? ["::before", "::after", ...(element.hasAttribute("placeholder") ? ["::placeholder"] : [])] : []) {
    const style = styleOf(element, pseudo);
    if (pseudo === "::placeholder" || !/^(none|normal)$/.test(style.content)) parts.push(pseudo, ...valuesOf(PSEUDO_PROPERTIES, style));
  }
  if (element.localName === "img") parts.push(/** @type {HTMLImageElement} */ (element).naturalWidth ? "loaded" : "not loaded");
  if (element.localName === "canvas") parts.push(digestOf(/** @type {HTMLCanvasElement} */ (element)));
  const { selectionStart, selectionEnd, value, paused } = /** @type {HTMLInputElement & HTMLMediaElement} */ (element.localName.includes("-") ? {} : element);
  if (typeof selectionStart === "number" && selectionStart !== value.length) parts.push(`caret at ${selectionStart} to ${selectionEnd}`);
  if (element.localName === "audio" || element.localName === "video") parts.push(paused ? "paused" : "playing");
  if (element.parentElement && (element.scrollTop || element.scrollLeft)) parts.push(`scrolled to ${element.scrollLeft},${element.scrollTop}`);
  return parts.join(" ");
}
