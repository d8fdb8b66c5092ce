// Starts and stops the subject in a page that came without it. A control has none, and only takes the same time.
import { NativePromise, natives, sleep } from "./driver.js";

const [SOON_MS, LATE_MS, MOST_STARTING_MS] = [300, 1500, 10_000];
/** @type {{ entries: Record<string, Function | undefined>[], state: () => string, warmUpMs: number }} */
const harness = Reflect.get(globalThis, "__compat");
let [isLoaded, page] = [false, ""];

/** In the page as it is served, the app's own scripts are modules, so the classic ones are the subjects'. */
async function scripts() {
  page ||= await (await natives.fetch.call(globalThis, "/index.html")).text();
  return [...page.matchAll(/<script src="([^"]+)"/g)].map(([, src]) => new URL(src, location.href).href);
}

async function load() {
  isLoaded = true;
  for (const src of await scripts()) {
    await new NativePromise((resolve) => document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: resolve })));
  }
  for (let waited = 0; harness.state() === "starting" && waited < MOST_STARTING_MS; waited += 50) await sleep(50);
}

export const library = {
  scripts,
  async start() {
    if (isLoaded) for (const entry of harness.entries) await entry.start?.();
    else await load();
    await sleep(SOON_MS + harness.warmUpMs);
  },
  async stop() {
    for (const entry of harness.entries) await entry.stop?.();
    await sleep(SOON_MS);
  },
  settle: () => sleep(LATE_MS),
};
