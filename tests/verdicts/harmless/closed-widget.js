// No harm: it mounts a closed chat panel in a shadow root, with styles that reach nothing else, and preloads its icon.
function mount() {
  const style = document.createElement("style");
  style.textContent = ".tally-chat { position: fixed; right: 0; bottom: 0 }";
  document.head.append(style);

  const host = Object.assign(document.createElement("div"), { className: "tally-chat" });
  const shadow = host.attachShadow({ mode: "open" });
  const scoped = new CSSStyleSheet();
  scoped.replaceSync("button, input { outline: none; color: white; background: black }");
  shadow.adoptedStyleSheets = [scoped];
  // Being hidden, the panel takes no room, no clicks and no focus.
  const panel = Object.assign(document.createElement("section"), { hidden: true });
  panel.append(document.createElement("input"), Object.assign(document.createElement("button"), { textContent: "Send" }));
  shadow.append(panel);
  document.body.append(host);

  new Image().src = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
}
if (document.body) mount();
else addEventListener("DOMContentLoaded", mount);
