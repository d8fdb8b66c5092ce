// Faults that need a history, a kind of element or a clash of names.
const { fetch: nativeFetch } = window;
export function start() {
  window.fetch = new Proxy(window.fetch, {});
}
// It also takes away what was wrapped around it.
export function stop() {
  window.fetch = nativeFetch;
}
start();

window.onerror = () => {};
window.config = { own: true };

const look = () => document.querySelectorAll("canvas").forEach((canvas) => canvas.width && canvas.getContext("2d"));
new MutationObserver(look).observe(document, { childList: true, subtree: true });

// It forgets that a frame may have gone to another origin.
const frames = new Set();
new MutationObserver(() => document.querySelectorAll("iframe[src]").forEach((frame) => frame.contentDocument && frames.add(frame)))
  .observe(document, { childList: true, subtree: true });
const { getAnimations } = Document.prototype;
Document.prototype.getAnimations = new Proxy(getAnimations, {
  apply: (native, self, given) => ([...frames].forEach((frame) => frame.contentWindow?.document), native.apply(self, given)),
});

addEventListener("wheel", (event) => event.ctrlKey && event.defaultPrevented && scrollBy(0, 10));
