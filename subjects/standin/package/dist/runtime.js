/** @import { Config, Mode, Status, Store } from "./types.js" */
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
  const decider = createDecider(config, mode, model, bus);
  const calls = createCalls(bus);
  const { aggressiveness: profile = "balanced" } = config;
  const aggressiveness = typeof profile === "number" ? profile : (PROFILES[profile] ?? PROFILES.balanced);
  /** @type {() => Store[]} */
  let stores = () => [];

  const runtime = {
    installed: chosen !== null,
    mode,
    telemetry: { enabled: false, reason: "the stand-in has none" },
    /** @returns {Status} */
    get status() {
      return { ...model.status(), effectiveMode: mode, aggressiveness, latency: decider.latency() };
    },
    on: bus.on,
    stores: () => stores(),
    inflight: calls.inflight,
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
  if (config.autoState) stores = discoverState();
  if (config.learn?.expectations) learnFlows(bus, config.learn.persist !== false);
  for (const plugin of config.plugins ?? []) {
    try {
      plugin.setup({ runtime, on: bus.on });
    } catch {
      // GenClass swallows these too.
    }
  }
  model.start();
  return runtime;
}
