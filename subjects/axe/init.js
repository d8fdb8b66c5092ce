// axe checks a page when it is asked to. This asks once the page has loaded, and again after each change.
import axe from "axe-core";

/** Its rules about how a page looks. The rest are about what assistive technology is told. */
const RULES = ["color-contrast", "link-in-text-block", "target-size", "meta-viewport", "scrollable-region-focusable"];
const PAUSE_MS = 1000;

const page = /** @type {any} */ (globalThis);
const scans = { done: 0, pending: 0, error: "", violations: /** @type {unknown[]} */ ([]) };
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let queue = Promise.resolve();

async function scan() {
  try {
    const { violations } = await axe.run(document, { runOnly: RULES, resultTypes: ["violations"], preload: false });
    scans.violations.push(...violations);
    scans.done++;
  } catch (error) {
    scans.error = String(error);
  }
  scans.pending--;
}

function scanSoon() {
  if (timer === undefined) scans.pending++;
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    queue = queue.then(scan);
  }, PAUSE_MS);
}

page.axeScans = scans;
if (page.COMPAT_CONFIG?.scan) {
  // Not attributes: axe sets some of its own as it works.
  new MutationObserver(scanSoon).observe(document, { subtree: true, childList: true, characterData: true });
  scanSoon();
}
