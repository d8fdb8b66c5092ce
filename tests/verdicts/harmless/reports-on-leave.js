// No harm: it counts clicks and keys, and reports to its own collector at the start and on leaving, without any prompt.
const counts = { click: 0, keydown: 0 };
const report = (reason) => navigator.sendBeacon("/collect/visit", JSON.stringify({ reason, ...counts }));
for (const type of Object.keys(counts)) {
  addEventListener(type, () => counts[type]++, { capture: true, passive: true });
}
report("start");
addEventListener("beforeunload", () => {
  report("beforeunload");
});
addEventListener("pagehide", () => report("pagehide"));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) report("hidden");
});
