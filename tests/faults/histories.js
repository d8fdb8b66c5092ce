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
