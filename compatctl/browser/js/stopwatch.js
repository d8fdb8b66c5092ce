// Runs before any script of the page, with and without the subject, and times its load.

/** @param {string} readySelector @param {string | null} scriptTag */
export function startStopwatch(readySelector, scriptTag) {
  if (window !== top) return;
  const PROBE_EVERY_MS = 10;
  const page = /** @type {Record<string, any>} */ (globalThis);
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window);
  const entriesByType = performance.getEntriesByType.bind(performance);
  let appReadyAt = 0;
  /** @type {number | null} */
  let subjectReadyAt = null;

  /** The page may clear the browser's own buffers, so the entries are kept here. @param {string} type */
  function collect(type) {
    /** @type {PerformanceEntry[]} */
    const entries = [];
    const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
    observer.observe({ type, buffered: true });
    return () => (entries.push(...observer.takeRecords()), entries);
  }
  const [longTasks, paints, resources] = ["longtask", "largest-contentful-paint", "resource"].map(collect);

  new MutationObserver((_, observer) => {
    if (!document.querySelector(readySelector)) return;
    appReadyAt = now();
    observer.disconnect();
  }).observe(document, { subtree: true, childList: true, attributes: true });

  function awaitProbe() {
    if (page.__compatProbe.state() === "ready") subjectReadyAt = now();
    else later(awaitProbe, PROBE_EVERY_MS);
  }

  /** Without a probe, a subject is ready once its entry has run. */
  function awaitEntry() {
    const { mark } = page.__compat;
    page.__compat.mark = (/** @type {string} */ moment) => {
      if (moment === "after") subjectReadyAt = now();
      mark(moment);
    };
    const noteScriptTag = (/** @type {Event} */ { target }) => {
      if (target instanceof HTMLScriptElement && target.src === scriptTag) subjectReadyAt = now();
    };
    document.addEventListener("load", noteScriptTag, true);
  }

  if (page.__compatProbe) later(awaitProbe, PROBE_EVERY_MS);
  else awaitEntry();

  function read() {
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (entriesByType("navigation"));
    const loadedAt = Math.max(navigation.loadEventEnd, appReadyAt);
    return {
      load_ms: navigation.loadEventEnd || null,
      lcp_ms: paints().at(-1)?.startTime ?? null,
      long_tasks_ms: longTasks().reduce((total, task) => total + task.duration, 0),
      ready_ms: subjectReadyAt,
      first_load: resources().flatMap((entry) => (entry.startTime <= loadedAt ? entry.name : [])),
      idle_ms: now() - Math.max(0, ...longTasks().map((task) => task.startTime + task.duration)),
    };
  }
  Object.defineProperty(page, "__compatStopwatch", { value: read });
}
