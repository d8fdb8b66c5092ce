// Reports the violations that init.js has collected as visual notices.

/** @type {Record<string, string>} Of the planted faults, axe has a rule for this one alone. */
const KINDS = { "color-contrast": "low-contrast" };

const page = /** @type {any} */ (globalThis);
const state = () => (page.axeScans ? (page.axeScans.error ? "failed" : "ready") : "starting");

function notices() {
  const found = new Map();
  for (const { id, nodes } of page.axeScans.violations) {
    for (const { target } of nodes) found.set(`${id} ${target}`, { kind: KINDS[id] ?? id, target: target.join(" ") });
  }
  return [...found.values()];
}

page.__compatProbe = {
  state,
  busy: () => page.axeScans?.pending > 0,
  report: () => ({ state: state(), reason: page.axeScans?.error ?? "", visual: page.axeScans?.done ? notices() : null }),
};
