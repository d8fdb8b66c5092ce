// Runs before any script of the page. Sees what follows a click, and breaks those steps that happen in the page.

/** @param {string} root */
export function witness(root) {
  if (window !== top) return;
  const SESSIONS_KEY = "compat:sessions";
  const { getItem, setItem } = Storage.prototype;
  /** @type {{selector: string, absence: string | null, address: string, clicked: boolean, wrote: boolean} | null} */
  let use = null;

  /** Added after the subject has started, so that it still hears a click that the app does not. @param {Event} event */
  function onClick(event) {
    if (!use || !(event.target instanceof Element) || !event.target.closest(use.selector)) return;
    use.clicked = event.isTrusted;
    if (use.absence !== "request" && use.absence !== "navigation") return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {Element} app */
  function addReloadButton(app) {
    const [button, output] = [document.createElement("button"), document.createElement("p")];
    button.dataset.testid = "compat-reload";
    button.textContent = "Add one and reload";
    button.addEventListener("click", async () => {
      let answer = await (await fetch("/api/counter/increment", { method: "POST" })).json();
      if (use?.absence !== "follow-up") answer = await (await fetch("/api/counter")).json();
      output.textContent = `Stored: ${answer.value}`;
    });
    (app.querySelector("main") ?? app).append(button, output);
  }

  const reader = {
    /** Returns how many sessions the storage remembers. @param {boolean} withReloadButton */
    beginSession(withReloadButton) {
      const app = document.querySelector(root) ?? document.body;
      if (withReloadButton) addReloadButton(app);
      document.addEventListener("click", onClick, true);
      new MutationObserver(() => {
        if (use) use.wrote = true;
      }).observe(app, { subtree: true, childList: true, characterData: true });
      const earlier = Number(getItem.call(localStorage, SESSIONS_KEY));
      setItem.call(localStorage, SESSIONS_KEY, String(earlier + 1));
      return earlier;
    },
    /** @param {string} selector @param {string | null} absence */
    watch(selector, absence) {
      use = { selector, absence, address: location.href, clicked: false, wrote: false };
    },
    seen: () => use && { clicked: use.clicked, wrote: use.wrote, navigated: use.address !== location.href },
  };
  Object.defineProperty(globalThis, "__compatWitness", { value: reader });
}
