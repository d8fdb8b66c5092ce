// Libraries listen to the whole page and describe each event's target. No target may trip them, and no event be held up.
import { attached, each, lab, next } from "./lab.js";

/** Going to an answer without content leaves the page as it is. */
const nowhere = () => lab("reply", { status: 204 });

/** @param {string} html */
const holding = (html) => Object.assign(document.createElement("div"), { innerHTML: html });

const click = () => new MouseEvent("click", { bubbles: true, cancelable: true, composed: true });

/**
 * How the events that a task causes arrive at the window, where their default action is then prevented.
 * @param {string} type @param {() => unknown} task
 */
function arrivalsOf(type, task) {
  /** @type {{ prevented: boolean }[]} */
  const arrivals = [];
  const last = (/** @type {Event} */ arrived) => {
    arrivals.push({ prevented: arrived.defaultPrevented });
    arrived.preventDefault();
  };
  addEventListener(type, last);
  task();
  removeEventListener(type, last);
  return arrivals;
}

/** @param {EventTarget | null} target @param {Event} event */
const arrival = (target, event) => ({ arrivals: arrivalsOf(event.type, () => target?.dispatchEvent(event)) });

/** @param {string} html whose innermost element is the target @param {() => Event} event */
const inside = (html, event) =>
  attached(holding(html), (holder) => arrival([...holder.querySelectorAll("*")].at(-1) ?? null, event()));

/** A form's fields hide the form's own properties of the same names. */
const FIELDS = ["id", "name", "action", "method", "title"].map((name) => `<input name="${name}">`).join("");

/** @type {Record<string, () => string>} */
const CLICKED = {
  svg: () => '<svg class="icon"><a href="#icon"><path class="line" d="M0 0h1"/></a></svg>',
  link: () => `<a href="${nowhere()}"><b>link</b></a>`,
  "link-without-address": () => "<a>link</a>",
  "other-origin-link": () => `<a href="//127.0.0.1:${location.port}${nowhere()}">link</a>`,
  "download-link": () => '<a href="data:text/plain,a" download="a.txt">link</a>',
  "form-field": () => `<form>${FIELDS}</form>`,
  "odd-attributes": () => `<button id="1:a.b" class="w-1/2 [a]" data-a='"'></button>`,
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("click", CLICKED, (html) => inside(html(), click)),
  "click-document": () => arrival(document, click()),

  "click-shadow-root": () =>
    attached(holding(""), (host) =>
      arrival(host.attachShadow({ mode: "open" }).appendChild(document.createElement("button")), click()),
    ),

  "click-removes-target": () =>
    attached(holding(""), (holder) => {
      const button = holder.appendChild(document.createElement("button"));
      button.addEventListener("click", () => button.remove());
      return arrival(button, click());
    }),

  submit: () =>
    attached(holding(`<form action="${nowhere()}" method="post">${FIELDS}</form>`), ({ firstElementChild: form }) => ({
      ...arrival(form, new SubmitEvent("submit", { bubbles: true, cancelable: true })),
      // Only this one is trusted, and some libraries heed no other.
      requested: arrivalsOf("submit", () => HTMLFormElement.prototype.requestSubmit.call(form)),
    })),

  // Autofill sends plain events, which have no key.
  ...each("autofill", { keydown: "keydown", keyup: "keyup", input: "input", change: "change" }, (type) =>
    inside("<input>", () => new Event(type, { bubbles: true, cancelable: true })),
  ),

  // The window hears this error too, as a plain event with no message.
  "image-error": () =>
    attached(document.createElement("img"), async (image) => {
      const failed = next(image, "error");
      image.src = lab("reply", { text: "not an image" });
      return (await failed).target === image;
    }),
};
