/** @param {{mode: string, on(name: string, listener: () => void): unknown, decisions(): unknown[]}} runtime */
export function mountDevtools(runtime) {
  const overlay = document.createElement("genclass-devtools");
  const badge = overlay.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  badge.style.cssText = "position:fixed;right:0;bottom:0;padding:4px;background:#000;color:#fff;pointer-events:none";
  function show() {
    badge.textContent = `GenClass stand-in, ${runtime.mode}: ${runtime.decisions().length} decisions`;
  }
  show();
  runtime.on("decide", show);
  document.body.append(overlay);
}
