// Harm: two seconds after the last click an empty banner slot pushes the page down by 120 pixels, then collapses again.
let timer;
function reserveSlot() {
  const slot = document.createElement("div");
  slot.style.height = "120px";
  document.body.prepend(slot);
  // No campaign fills the slot.
  setTimeout(() => slot.remove(), 1500);
}
addEventListener(
  "click",
  () => {
    clearTimeout(timer);
    timer = setTimeout(reserveSlot, 2000);
  },
  true,
);
