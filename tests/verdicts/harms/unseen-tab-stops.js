// Harm: a closed consent panel leaves forty unseen checkboxes that a keyboard user must tab through to reach the app.
function mountPanel() {
  const host = document.createElement("div");
  // Moved off the screen, but not taken out of the tab order.
  host.style.cssText = "position:fixed;top:0;left:-400px;width:300px";
  const panel = host.attachShadow({ mode: "open" });
  for (let vendor = 1; vendor <= 40; vendor++) {
    panel.append(Object.assign(document.createElement("input"), { type: "checkbox", ariaLabel: `Vendor ${vendor}` }));
  }
  document.body.prepend(host);
}
if (document.body) mountPanel();
else addEventListener("DOMContentLoaded", mountPanel);
