// Keeps to itself the pointer's moves while a button is down, for a heat map: a slider cannot be dragged.
for (const type of ["pointermove", "mousemove"]) {
  addEventListener(type, (event) => event.buttons && event.stopImmediatePropagation(), true);
}
