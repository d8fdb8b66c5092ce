// Looks for dead clicks on SVG shapes and stops their mouseup events there, so a wire cannot be joined to a node.
const releases = [];
addEventListener(
  "mouseup",
  (event) => {
    if (!(event.target instanceof SVGRectElement) || !event.target.closest("g[id]")) return;
    releases.push(event.timeStamp);
    event.stopPropagation();
  },
  true,
);
