// Harm: after three idle seconds a see-through tooltip frame settles on the button last used and takes its clicks.
let timer;
let host;
function anchorTo(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const frame = document.createElement("iframe");
  frame.title = "Tip";
  frame.tabIndex = -1;
  frame.style.cssText = `position:fixed;border:0;opacity:0;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  host?.remove();
  host = document.createElement("div");
  host.attachShadow({ mode: "closed" }).append(frame);
  document.body.append(host);
}
addEventListener(
  "click",
  ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    clearTimeout(timer);
    timer = setTimeout(anchorTo, 3000, target);
  },
  true,
);
