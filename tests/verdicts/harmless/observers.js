// No harm: it watches mutations, sizes, visibility and performance entries, and only counts them.
const seen = { mutations: 0, sizes: 0, intersections: 0, entries: 0 };
const count = (name) => (records) => {
  seen[name] += records.length;
};
const root = document.documentElement;
new MutationObserver(count("mutations")).observe(root, { attributes: true, characterData: true, childList: true, subtree: true });
new ResizeObserver(count("sizes")).observe(root);
new IntersectionObserver(count("intersections")).observe(root);
for (const type of ["paint", "resource", "layout-shift", "longtask"]) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) continue;
  new PerformanceObserver((list) => count("entries")(list.getEntries())).observe({ type, buffered: true });
}
performance.mark("tally:start");
