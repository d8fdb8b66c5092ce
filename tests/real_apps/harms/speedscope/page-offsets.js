// Makes offsetX and offsetY relative to the page for its heat map, so a click in the flame graph picks the wrong frame or none.
for (const axis of ["X", "Y"]) {
  Object.defineProperty(MouseEvent.prototype, `offset${axis}`, {
    configurable: true,
    get() {
      return this[`page${axis}`];
    },
  });
}
