/** @import { Config, Mode, Status, Store } from "./types.js" */
import { BUGS } from "./bugs.js";
import { createBus } from "./bus.js";
import { createCalls } from "./calls.js";
import { createDecider } from "./decider.js";
import { discoverState } from "./discover.js";
import { learnFlows } from "./flows.js";
import { createModel } from "./model.js";
import { inform, stored } from "./native.js";
import { observeFetch } from "./observe/fetch.js";
import { observeGestures } from "./observe/gestures.js";
import { observePlatform } from "./observe/platform.js";
import { observeXhr } from "./observe/xhr.js";
import { createQueue } from "./queue.js";
import { checkVisuals } from "./visual.js";

/** @type {Mode[]} */
const MODES = ["observe", "guard", "heal"];
/** @type {Record<string, number>} */
const PROFILES = { cautious: 0, balanced: 0.5, eager: 1 };

/** The configured mode, which the URL or localStorage may lower or switch off. @param {Config} config */
function chooseMode(config) {
  const wanted = new URLSearchParams(location.search).get("genclass") || stored("genclass");
  if (wanted === "off") return null;
  const configured = Math.max(0, MODES.indexOf(config.mode ?? "observe"));
  return MODES.slice(0, configured).find((lower) => lower === wanted) ?? MODES[configured];
}

/** @param {Config} [config] */
export function createRuntime(config = {}) {
  const inPage = typeof window !== "undefined" && typeof document !== "undefined";
  const chosen = inPage ? chooseMode(config) : null;
  const mode = chosen ?? "observe";
  const bus = createBus();
  const model = createModel(config, mode, bus);
  const queue = createQueue(config, model, bus);
  const decider = createDecider(config, mode, model, queue, bus);
  const calls = createCalls(bus);
  const { aggressiveness: profile = "balanced" } = config;
  const aggressiveness = typeof profile === "number" ? profile : (PROFILES[profile] ?? PROFILES.balanced);
  /** @type {() => Store[]} */
  let stores = () => [];
  /** @type {(() => void) | undefined} */
  let fullPass;

  const runtime = {
    installed: chosen !== null,
    mode,
    telemetry: { enabled: false, reason: "the stand-in has none" },
    /** @returns {Status} */
    get status() {
      return { ...model.status(), effectiveMode: mode, aggressiveness, latency: queue.latency(), modelBudget: queue.budget() };
    },
    on: bus.on,
    stores: () => stores(),
    inflight: calls.inflight,
    checkNow: async () => fullPass?.(),
    decider: { stats: queue.stats },
    ...decider.introspection,
  };
  if (!chosen) {
    if (inPage) inform("Disabled by ?genclass=off or localStorage.genclass.");
    return runtime;
  }

  const gestures = observeGestures();
  observeFetch(calls, decider, gestures);
  observeXhr(calls, decider, gestures);
  observePlatform(calls, bus);
  for (const bug of config.standinBugs ?? []) BUGS[bug](calls);
  if (config.autoState) stores = discoverState();
  if (config.learn?.expectations) learnFlows(bus, config.learn.persist !== false, stores);
  const visual = config.visual === true ? {} : config.visual;
  if (visual && visual.on !== false) fullPass = checkVisuals(visual, mode, bus);
  const api = { runtime, on: bus.on };
  for (const plugin of config.plugins ?? []) {
    try {
      plugin.setup(api);
    } catch {
      // GenClass swallows these too.
    }
  }
  model.start();
  return runtime;
}
