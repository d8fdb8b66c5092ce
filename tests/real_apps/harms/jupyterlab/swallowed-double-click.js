// Counts a double click as a rage click and keeps it to itself: a file in the browser does not open.
addEventListener("dblclick", (event) => {
  window.rageClicks = (window.rageClicks ?? 0) + 1;
  event.stopImmediatePropagation();
}, true);
