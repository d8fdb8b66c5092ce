// A page with both latent bugs: a search without a staleness guard, and a button that is never disabled.

const calls = {
  fetch: (method, url, body) => fetch(url, { method, body }).then((response) => response.text()),
  request(method, url, body) {
    const init = { method, body, headers: { "content-type": "application/json" }, signal: window.aborter.signal };
    return fetch(new Request(url, init)).then((response) => response.text());
  },
  xhr: (method, url, body) =>
    new Promise((resolve, reject) => {
      const xhr = new XMLHttpRequest();
      xhr.addEventListener("load", () => resolve(xhr.responseText));
      for (const type of ["error", "abort"]) xhr.addEventListener(type, () => reject(new DOMException(type, "AbortError")));
      window.aborter.signal.addEventListener("abort", () => xhr.abort());
      xhr.open(method, url);
      xhr.send(body);
    }),
};

Object.assign(window, { shown: [], layer: "fetch", aborter: new AbortController(), skip: "" });
const call = (...args) =>
  calls[window.layer](...args).then(
    (text) => window.shown.push(text),
    (error) => window.shown.push(error.name),
  );

/** Has every kind of step that a flow can have, except the one that `skip` names. */
async function runFlow() {
  if (window.skip !== "navigation") history.pushState(null, "", location.href);
  if (window.skip !== "write") document.body.dataset.clicks += "|";
  if (window.skip !== "request") {
    const { ok } = await fetch("/api/first");
    if (ok && window.skip !== "follow-up") await fetch("/api/second");
  }
  window.shown.push("flow");
}

document.body.innerHTML = `<input id="query"><button id="create">Create</button><button id="load">Load</button>
  <button id="flow">Flow</button><button id="other">Other</button>`;
const query = document.getElementById("query");
query.addEventListener("input", () => call("GET", `/api/search?q=${query.value}`));
document.getElementById("create").addEventListener("click", () => call("POST", "/api/items", window.body ?? "{}"));
document.getElementById("load").addEventListener("click", () => call("GET", "/api/items"));
document.getElementById("flow").addEventListener("click", runFlow);
