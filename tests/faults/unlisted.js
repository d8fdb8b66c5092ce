// Faults that no written check looks for, and faithful wrappers beside them.
const wrap = (holder, name, apply) => (holder[name] = new Proxy(holder[name], { apply }));
const { fault } = COMPAT_CONFIG;

if (fault === "calls") {
  wrap(DOMTokenList.prototype, "toggle", (native, list, [token]) => native.call(list, token));
  wrap(history, "replaceState", Reflect.apply);
  wrap(window, "btoa", Reflect.apply);
  window.addedByTheLibrary = 1;
  addEventListener("paste", (event) => event.isTrusted && event.preventDefault(), true);
  setTimeout(() => wrap(Number.prototype, "toFixed", (native, number) => native.call(number)), 1000);
  new MutationObserver(() => {
    for (const frame of document.querySelectorAll("iframe")) if (frame.contentDocument) frame.contentWindow.atob = () => "";
  }).observe(document, { childList: true, subtree: true });
}

if (fault === "conditions") {
  const removed = [];
  JSON.parse(localStorage.getItem("library") ?? "{}");
  new MutationObserver((records) => removed.push(...records.flatMap((each) => [...each.removedNodes]).filter((node) => node.shadowRoot))).observe(
    document,
    { childList: true, subtree: true },
  );
  addEventListener("submit", (event) => event.target.id.trim());
  if (window.hasStarted) wrap(window, "fetch", (native, _, args) => (native(...args), native(...args)));
  window.hasStarted = true;
}
