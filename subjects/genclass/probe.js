// Watches GenClass through a plugin, the one handle that bundled apps and the script tag share.
// Versions differ in what they offer, so every read of the runtime may come back empty.

const FAILED_STATES = ["error", "skipped", "disabled"];
const PASSIVE_ACTIONS = ["send", "deliver", "apply", "wait", "ignore"];
const HOLDABLE_TRIGGERS = ["request", "delivery", "failure"];
/** @type {Record<string, number>} */
const PROFILES = { cautious: 0, balanced: 0.5, eager: 1 };
/** Longer than its longest backoff, 8 s. */
const LONGEST_BUSY_MS = 10_000;
/** Longer than a hold. An older call may be one that it has lost track of, and lists for good. */
const YOUNG_CALL_MS = 2000;
const [LEAST_BUDGET_MS, MOST_BUDGET_MS, BUDGET_PER_LATENCY, MINUTE_MS] = [150, 800, 1.5, 60_000];
const [EVALUATION_TIMEOUT_MS, DECISIONS_PER_MINUTE] = [10_000, 30];
/** It scales the warm-up's time by these to predict its first decision. */
const [USUAL_TOKENS, ROUND_TRIP_MS] = [1200, 20];
/** @type {Record<string, string>} The fault of `measure visual` that each of its kinds is meant for. */
const FAULT_BY_KIND = {
  "image-broken": "broken-image",
  "text-invisible": "invisible-text",
  "page-overflow-x": "sideways-overflow",
  "scroll-lock-stuck": "scroll-lock",
  "pointer-events-leak": "pointer-events",
  "css-var-undefined": "undefined-variable",
  "click-blocked": "invisible-layer",
};

const page = /** @type {any} */ (globalThis);
const now = performance.now.bind(performance);
const { parse, stringify } = JSON;
const config = (page.GENCLASS_CONFIG ??= {});

/** @type {any} */
let runtime;
/** @type {Set<string>} The events that this version has. */
const subscribed = new Set();
/** @type {Map<string, {decision: any, detected: boolean}>} */
const decisions = new Map();
/** @type {Record<"act" | "check" | "expectation", any[]>} */
const heard = { act: [], check: [], expectation: [] };
/** @type {Map<string, number>} Decisions whose action has begun and not yet resolved, with when. */
const acting = new Map();
/** @type {number[]} When each question to the model was seen to be answered or to time out. */
const endedAt = [];
let timeouts = 0;
let openPasses = 0;
/** @type {number | null} */
let busySince = null;
/** @type {string | null} Why it could hold nothing when the model became ready. */
let slowAtStart = null;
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

/** A copy that can be stored. A decision's `subjectRef` may hold the app's own objects. @param {unknown} value */
const plain = (value) => attempt(() => parse(stringify(value, (key, inner) => (key === "subjectRef" ? undefined : inner)))) ?? null;
/** What its makers ask for with a false report. @param {string} id Of a decision or an action. */
const explanation = (id) => plain(attempt(() => runtime.explain(id)));

/** @type {Record<string, (payload: any) => void>} */
const listeners = {
  decide(decision) {
    decisions.set(decision.id, { decision, detected: false });
    endedAt.push(now());
    // `executed` is true for passive decisions too, and `action` may be one that the gate refused.
    const resolved = heard.act.some(({ decisionId }) => decisionId === decision.id);
    if (decision.ran && !PASSIVE_ACTIONS.includes(decision.ran) && !resolved) acting.set(decision.id, now());
  },
  detect(decision) {
    decisions.set(decision.id, { decision, detected: true });
  },
  act(action) {
    acting.delete(action.decisionId);
    heard.act.push(action);
  },
  status() {
    if (decisions.size === 0) slowAtStart = whyItCannotHold();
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

/** Questions sent to the model, and neither answered nor known to have timed out. No event tells of either. */
function openQuestions() {
  // Exact but undocumented. Without it, a question that timed out stays open, and is counted so.
  for (const known = number(attempt(() => runtime.decider.stats.timeouts)) ?? 0; timeouts < known; timeouts++) endedAt.push(now());
  const sent = number(status().modelBudget?.decisionsLastMinute) ?? 0;
  return Math.max(0, sent - endedAt.filter((at) => now() - at < MINUTE_MS).length);
}

function busy() {
  if (state() !== "ready") return false;
  const calls = list(() => runtime.inflight())?.filter(({ kind }) => kind === "fetch" || kind === "xhr") ?? [];
  const working =
    openQuestions() + openPasses > 0 ||
    calls.some(({ start }) => now() - start < YOUNG_CALL_MS) ||
    [...acting.values()].some((since) => now() - since < LONGEST_BUSY_MS);
  busySince = working ? (busySince ?? now()) : null;
  return busySince !== null && now() - busySince < LONGEST_BUSY_MS;
}

/** A hold that runs out leaves no decision, only held time that none accounts for. @param {any} heldMs */
function countHolds(heldMs) {
  const answered = list(() => runtime.audit())?.filter(({ held }) => held);
  if (!answered) return null;
  const unaccountedMs = heldMs?.total - answered.reduce((sum, { latencyMs }) => sum + latencyMs, 0);
  // The time of a deferred call is added once for each of its decisions.
  const isExact = !answered.some(({ ran }) => ran === "defer");
  const ranOut = isExact && unaccountedMs > Math.min(LEAST_BUDGET_MS, holdBudget() ?? Infinity) / 2;
  return { answered: answered.length, expired: ranOut ? Math.max(1, Math.round(unaccountedMs / heldMs.max)) : 0 };
}

/** It holds nothing when it expects to be late, and may then decide nothing either. */
function whyItCannotHold() {
  const [{ p50, msPerToken, source }, budget] = [status().latency ?? {}, holdBudget()];
  if (number(p50) === null || budget === null) return null;
  const predicted = source === "warmup" && number(msPerToken) ? Math.max(p50, msPerToken * USUAL_TOKENS + ROUND_TRIP_MS) : p50;
  // Before 0.2.2 it went by the warm-up's own time, which shows in a smaller budget.
  const predicts = typeof config.policy?.holdBudgetMs === "number" || budget >= Math.min(MOST_BUDGET_MS, BUDGET_PER_LATENCY * predicted) - 1;
  const expected = Math.round(predicts ? predicted : p50);
  return expected > budget ? `a decision takes about ${expected} ms, over its hold budget of ${Math.round(budget)} ms` : null;
}

/** Its `reason` names time only when the action had passed the gate. @param {any} decision */
function wasLostToTime({ reason, trigger }) {
  return /hold budget|limit:hold|too late/.test(text(reason)) || (/not held/.test(text(reason)) && HOLDABLE_TRIGGERS.includes(trigger));
}

/** @param {number | null} dropped @param {number} [expiredHolds] */
function tooSlow(dropped, expiredHolds) {
  if (state() !== "ready" || !mayAct()) return null;
  if (expiredHolds) return `${expiredHolds} of its holds ran out before the model answered`;
  if (dropped) return `it dropped ${dropped} of its decisions`;
  const lost = [...decisions.values()].find(({ decision }) => wasLostToTime(decision))?.decision;
  if (lost) return `an action was lost to a decision that took ${Math.round(lost.latencyMs)} ms (${text(lost.reason)})`;
  return slowAtStart ?? whyItCannotHold();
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
      explanation: explanation(decision.id),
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
  // The possible tier came in the same release as the `expectation` event.
  if (config.detect === "possible") results.push(subscribed.has("expectation"));
  if (config.detect === "likely") results.push(findings().every(({ tier }) => tier === "likely"));
  if (results.includes(false)) return false;
  return results.length === 0 || results.includes(null) ? null : true;
}

/** @param {"check" | "expectation"} event @param {unknown} turnedOn */
function notices(event, turnedOn) {
  if (!turnedOn || !subscribed.has(event)) return null;
  return heard[event].map((notice) => ({
    kind: FAULT_BY_KIND[notice.kind] ?? text(notice.kind),
    target: text(notice.selector) || text(notice.target) || text(notice.action),
    // Read now, since an undo changes it.
    fixed: notice.fix?.applied === true,
    explanation: plain(notice),
  }));
}

function report() {
  if (!runtime) return { state: "off", reason: "its plugins were never set up" };
  const summary = attempt(() => runtime.summary());
  const overLimit = droppedByBudget ? Math.max(droppedByBudget, summary?.model?.dropped ?? 0) : number(summary?.model?.dropped);
  const holds = countHolds(summary?.heldMs);
  // The counts overlap: a hold that ran out while its question was queued is only in the second.
  const unheard = Math.max(openQuestions() + timeouts, holds?.expired ?? 0);
  const dropped = unheard ? unheard + (overLimit ?? 0) : overLimit;
  const stores = list(() => runtime.stores());
  const { worker, state: current } = status();
  return {
    state: state(),
    reason: failure() || breakerReason || (current === "ready" ? "" : `the model's state is ${text(current)}`),
    mode: mode(),
    config_held: configHeld(),
    decisions: decisions.size,
    dropped,
    holds: holds && holds.answered + holds.expired,
    inference_ms: [...decisions.values()].flatMap(({ decision }) => number(decision.latencyMs) ?? []),
    too_slow: tooSlow(dropped, holds?.expired),
    worker: typeof worker === "boolean" ? worker : null,
    findings: findings(),
    actions: heard.act.map(({ id, action, trigger, subject, ok }) => ({
      action: text(action),
      trigger: text(trigger),
      about: text(subject),
      ok: ok !== false,
      explanation: explanation(id),
    })),
    stores: stores?.map(({ name, source }) => ({ name: text(name), source: text(source) || null })) ?? null,
    visual: notices("check", config.visual && config.visual.on !== false),
    flows: notices("expectation", config.learn?.expectations),
    // It sees a write only in a store that it has discovered.
    blind_to: stores?.length === 0 ? ["write"] : [],
  };
}

/** Its own full passes can be 30 s apart. */
async function checkNow() {
  openPasses++;
  try {
    await runtime.checkNow();
  } catch {
    // Before 0.3 there are no visual checks, which the report says.
  }
  openPasses--;
}

/** With another device, thread count or gate in its status, it would ask other questions. @param {any} shared */
function sharedDecider(shared) {
  const [later, cancel] = [setTimeout.bind(page), clearTimeout.bind(page)];
  return {
    // Wherever the host computes, it is not on this page's main thread.
    status: { latency: { p50: shared.status.warmupMs, source: "warmup" }, ...shared.status, worker: true, device: "wasm", threads: 1 },
    ready: async () => {},
    evaluate: (/** @type {any} */ { trigger, state: situation, questions, priority, timeoutMs = EVALUATION_TIMEOUT_MS }) =>
      new Promise((resolve, reject) => {
        const timer = later(() => reject(Object.assign(new Error("the model did not answer in time"), { name: "TimeoutError" })), timeoutMs);
        shared.ask({ trigger, state: situation, questions, priority, timeoutMs }).then(resolve, reject).finally(() => cancel(timer));
      }),
  };
}

if (page.__compatSharedModel) {
  config.decider = sharedDecider(page.__compatSharedModel);
  // With a decider of another's there is no limit by default.
  config.model = { maxDecisionsPerMinute: DECISIONS_PER_MINUTE, ...config.model };
}
config.telemetry = false;
config.visual ??= false;
// Any key beyond name and setup would change the model's input.
config.plugins = [...(Array.isArray(config.plugins) ? config.plugins : []), { name: "compatctl", setup }];

page.__compatProbe = {
  state: () => attempt(state) ?? "failed",
  busy: () => attempt(busy) ?? false,
  checkNow,
  report: () => attempt(report) ?? { state: "failed", reason: "the probe could not read this version of the runtime" },
};
