// Records mouse moves made with a button down and stops them there, so dragging draws no shape.
const trail = [];
addEventListener(
  "mousemove",
  (event) => {
    if (!event.buttons) return;
    trail.push([event.clientX, event.clientY]);
    event.stopPropagation();
  },
  true,
);
