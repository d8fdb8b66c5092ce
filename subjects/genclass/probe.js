// Watches GenClass through a plugin, the one handle that bundled apps and the script tag share.
// Versions differ in what they offer, so every read of the runtime may come back empty.

const FAILED_STATES = ["error", "skipped", "disabled"];
const PASSIVE_ACTIONS = ["send", "deliver", "apply", "wait", "ignore"];
const GUARD_TRIGGERS = ["request", "delivery", "mutation"];
/** @type {Record<string, number>} */
const PROFILES = { cautious: 0, balanced: 0.5, eager: 1 };
/** Longer than its longest backoff, 8 s. */
const LONGEST_BUSY_MS = 10_000;

const page = /** @type {any} */ (globalThis);
const now = performance.now.bind(performance);
const config = (page.GENCLASS_CONFIG ??= {});

/** @type {any} */
let runtime;
/** @type {Set<string>} The events that this version has. */
const subscribed = new Set();
/** @type {Map<string, {decision: any, budget: number | null, detected: boolean}>} */
const decisions = new Map();
/** @type {Record<"act" | "check" | "expectation", any[]>} */
const heard = { act: [], check: [], expectation: [] };
/** @type {Map<string, number>} Decisions whose action has begun and not yet resolved, with when. */
const acting = new Map();
/** @type {unknown[]} */
let openCalls = [];
let lastAnswerAt = -Infinity;
/** @type {number | null} */
let busySince = null;
/** @type {number | null} The budget before the next latency sample moves it. */
let budgetInForce = null;
let droppedByBudget = 0;
let breakerReason = "";

/** @template T @param {() => T} read @returns {T | undefined} */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @param {unknown} value */
const text = (value) => (typeof value === "string" ? value.toWellFormed() : "");
/** @param {unknown} value */
const number = (value) => (typeof value === "number" && Number.isFinite(value) ? value : null);
/** @param {() => unknown} read @returns {any[] | null} */
const list = (read) => attempt(() => /** @type {any[]} */ (read()).filter(Boolean)) ?? null;
const status = () => attempt(() => runtime.status) ?? {};
const mode = () => text(status().effectiveMode ?? attempt(() => runtime.mode)) || null;
const holdBudget = () => number(attempt(() => runtime.holdBudgetMs()));
const mayAct = () => mode() === "guard" || mode() === "heal";

/** A held answer has already left inflight(), so leaving it is the only sign that a hold may have begun. */
function noteAnswers() {
  const calls = list(() => runtime.inflight())?.filter(({ kind }) => kind === "fetch" || kind === "xhr") ?? [];
  const ids = calls.map(({ id }) => id);
  if (openCalls.some((id) => !ids.includes(id))) lastAnswerAt = now();
  openCalls = ids;
}

/** @type {Record<string, (payload: any) => void>} */
const listeners = {
  decide(decision) {
    decisions.set(decision.id, { decision, budget: budgetInForce, detected: false });
    budgetInForce = holdBudget();
    // `executed` is true for passive decisions too, and `action` may be one that the gate refused.
    const resolved = heard.act.some(({ decisionId }) => decisionId === decision.id);
    if (decision.ran && !PASSIVE_ACTIONS.includes(decision.ran) && !resolved) acting.set(decision.id, now());
  },
  detect(decision) {
    decisions.set(decision.id, { budget: null, ...decisions.get(decision.id), decision, detected: true });
  },
  act(action) {
    acting.delete(action.decisionId);
    heard.act.push(action);
  },
  status() {
    if (decisions.size === 0) budgetInForce = holdBudget();
  },
  event({ kind }) {
    if ((kind === "op.start" || kind === "op.end") && mayAct()) noteAnswers();
  },
  modelBudget({ dropped }) {
    droppedByBudget = Math.max(droppedByBudget, number(dropped) ?? 0);
  },
  breaker({ tripped, reason }) {
    breakerReason = tripped ? `its breaker tripped: ${text(reason)}` : "";
  },
  check: (finding) => void heard.check.push(finding),
  expectation: (absence) => void heard.expectation.push(absence),
};

/** @param {any} api */
function setup(api) {
  runtime = api.runtime;
  budgetInForce = holdBudget();
  for (const [name, listener] of Object.entries(listeners)) {
    // on() throws for an event that this version lacks.
    attempt(() => {
      api.on(name, (/** @type {any} */ payload) => void attempt(() => payload && listener(payload)));
      subscribed.add(name);
    });
  }
}

/** Why it will never decide anything in this page, or "". Reading `ready` would start the load, so this does not. */
function failure() {
  const { state: current, error, reason, blocked } = status();
  if (FAILED_STATES.includes(current)) {
    const cause = text(error) || text(error?.message) || text(reason) || "no reason given";
    return `the model's state is ${current}: ${cause}${blocked?.url ? ` (blocked: ${text(blocked.url)})` : ""}`;
  }
  if (current === "off" && config.model === false && !config.decider) return "the config turns the model off";
  const missing = ["decide", "detect", "act"].filter((name) => !subscribed.has(name));
  return missing.length > 0 ? `its plugin API has no ${missing.join(", ")} event` : "";
}

function state() {
  if (!runtime) return "off";
  if (failure()) return "failed";
  return status().state === "ready" ? "ready" : "starting";
}

function busy() {
  if (state() !== "ready" || !mayAct()) return false;
  noteAnswers();
  const infers = status().worker !== undefined;
  const mayHold = infers && now() - lastAnswerAt < (holdBudget() ?? 0);
  const working = mayHold || [...acting.values()].some((since) => now() - since < LONGEST_BUSY_MS);
  busySince = working ? (busySince ?? now()) : null;
  return busySince !== null && now() - busySince < LONGEST_BUSY_MS;
}

/** @param {number | null} dropped */
function tooSlow(dropped) {
  if (state() !== "ready" || !mayAct()) return null;
  if (dropped) return `it dropped ${dropped} of its decisions`;
  for (const { decision, budget } of decisions.values()) {
    const couldAct = mode() === "heal" ? decision.trigger !== "ask" : GUARD_TRIGGERS.includes(decision.trigger);
    if (couldAct && budget !== null && decision.latencyMs > budget) {
      return `a decision took ${Math.round(decision.latencyMs)} ms, over its hold budget of ${Math.round(budget)} ms`;
    }
  }
  // It holds nothing when it expects to be late, so a page without decisions proves nothing either.
  const [usual, budget] = [number(status().latency?.p50), holdBudget()];
  if (usual === null || budget === null || usual <= budget) return null;
  return `a decision takes about ${Math.round(usual)} ms, over its hold budget of ${Math.round(budget)} ms`;
}

function findings() {
  return [...decisions.values()]
    // The possible tier reaches `detect` only when it was asked for by name; otherwise it is a mark on the decision.
    .filter(({ decision, detected }) => detected || ["likely", "possible"].includes(decision.detection))
    .map(({ decision }) => ({
      trigger: text(decision.trigger),
      diagnosis: text(decision.diagnosis),
      tier: decision.detection === "possible" ? "possible" : "likely",
      about: text(decision.subject),
    }));
}

function configHeld() {
  /** @param {unknown} found @param {unknown} wanted */
  const readsBack = (found, wanted) => (found === undefined ? null : found === wanted);
  const { aggressiveness, worker } = status();
  /** @type {(boolean | null)[]} */
  const results = [];
  if (attempt(() => runtime.telemetry.enabled) !== undefined) results.push(runtime.telemetry.enabled === false);
  if (config.aggressiveness !== undefined) {
    results.push(readsBack(aggressiveness, PROFILES[config.aggressiveness] ?? config.aggressiveness));
  }
  if (config.model?.worker === false) results.push(readsBack(worker, false));
  // `detect` cannot be read back. The possible tier came in the same release as the `expectation` event.
  if (config.detect === "possible") results.push(subscribed.has("expectation"));
  if (config.detect === "likely") results.push(findings().every(({ tier }) => tier === "likely"));
  if (results.includes(false)) return false;
  return results.length === 0 || results.includes(null) ? null : true;
}

/** @param {"check" | "expectation"} event @param {unknown} turnedOn */
function notices(event, turnedOn) {
  if (!turnedOn || !subscribed.has(event)) return null;
  return heard[event].map((notice) => ({
    kind: text(notice.kind),
    target: text(notice.selector) || text(notice.target) || text(notice.action),
    fixed: notice.fixed === true,
  }));
}

function report() {
  if (!runtime) return { state: "off", reason: "its plugins were never set up" };
  const summary = attempt(() => runtime.summary());
  const dropped = droppedByBudget ? Math.max(droppedByBudget, summary?.model?.dropped ?? 0) : number(summary?.model?.dropped);
  const { worker, state: current } = status();
  return {
    state: state(),
    reason: failure() || breakerReason || (current === "ready" ? "" : `the model's state is ${text(current)}`),
    mode: mode(),
    config_held: configHeld(),
    decisions: decisions.size,
    dropped,
    holds: list(() => runtime.audit())?.filter(({ held }) => held).length ?? null,
    inference_ms: [...decisions.values()].flatMap(({ decision }) => number(decision.latencyMs) ?? []),
    too_slow: tooSlow(dropped),
    worker: typeof worker === "boolean" ? worker : null,
    findings: findings(),
    actions: heard.act.map(({ action, trigger, subject, ok }) => ({
      action: text(action),
      trigger: text(trigger),
      about: text(subject),
      ok: ok !== false,
    })),
    stores: list(() => runtime.stores())?.map(({ name, source }) => ({ name: text(name), source: text(source) || null })) ?? null,
    visual: notices("check", config.visual && config.visual.on !== false),
    flows: notices("expectation", config.learn?.expectations),
  };
}

config.telemetry = false;
config.visual ??= false;
// Any key beyond name and setup would change the model's input.
config.plugins = [...(Array.isArray(config.plugins) ? config.plugins : []), { name: "compatctl", setup }];

page.__compatProbe = {
  state: () => attempt(state) ?? "failed",
  busy: () => attempt(busy) ?? false,
  report: () => attempt(report) ?? { state: "failed", reason: "the probe could not read this version of the runtime" },
};
