// Harm: an unseen live region interrupts a screen reader with a recorder's status at every key press and click.
const region = Object.assign(document.createElement("div"), { ariaLive: "assertive" });
region.style.cssText = "position:fixed;top:0;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)";
let events = 0;
function announce() {
  if (!region.isConnected) document.body.append(region);
  region.textContent = `Recorded event ${++events}`;
}
for (const type of ["click", "keydown"]) addEventListener(type, announce, true);
