// Turns a situation into a decision. The rules have already chosen the action; the model, if any, only takes its time.
/** @import { Bus, Config, Mode, Situation } from "./types.js" */
/** @import { Model } from "./model.js" */
import { cancel, later, now } from "./native.js";

const PASSIVE = { request: "send", delivery: "deliver", failure: "deliver" };
const TIERS = { discard: "guard", coalesce: "guard", block: "heal" };
const [LEAST_BUDGET_MS, MOST_BUDGET_MS, SAMPLES, MINUTE_MS] = [150, 800, 20, 60_000];

/** The record of decisions and actions, and the events that announce them. @param {Config} config @param {Mode} mode @param {Bus} bus */
function createLog(config, mode, bus) {
  /** @type {{latencyMs: number, held: boolean, holdBudgetMs: number}[]} */
  const decisions = [];
  /** @type {object[]} */
  const actions = [];

  /** @param {Situation} situation @param {boolean} acted @param {(typeof decisions)[number]} timing */
  function record({ action, ...situation }, acted, timing) {
    const { trigger, subject, detection } = situation;
    const ran = acted && action ? action : PASSIVE[trigger];
    const tier = acted && action ? TIERS[action] : "passive";
    const id = `d${decisions.length + 1}`;
    const decision = { ...situation, ...timing, id, at: now(), action: action ?? ran, ran, tier, executed: true, effectiveMode: mode };
    decisions.push(decision);
    bus.emit("decide", decision);
    if (detection === "likely" || config.detect === "possible") bus.emit("detect", decision);
    if (!acted) return;
    const done = { id: `a${actions.length + 1}`, decisionId: id, action, tier, trigger, subject, at: now(), ok: true };
    actions.push(done);
    bus.emit("act", done);
  }
  return { decisions, actions, record };
}

/** @param {Config} config @param {Mode} mode @param {Model} model @param {Bus} bus */
export function createDecider(config, mode, model, bus) {
  const { decisions, actions, record } = createLog(config, mode, bus);
  const reportsPossible = (config.detect ?? (mode === "observe" ? "possible" : "likely")) === "possible";
  const mostPerMinute = (config.model && config.model.maxDecisionsPerMinute) || Infinity;
  const heldMs = { total: 0, max: 0 };
  /** @type {number[]} */
  let recent = [];
  let dropped = 0;

  function usualMs() {
    const samples = decisions.slice(-SAMPLES).map(({ latencyMs }) => latencyMs).toSorted((a, b) => a - b);
    return samples[samples.length >> 1] ?? model.warmupMs();
  }

  function holdBudgetMs() {
    const fixed = config.policy?.holdBudgetMs;
    return typeof fixed === "number" ? fixed : Math.min(MOST_BUDGET_MS, Math.max(LEAST_BUDGET_MS, 1.5 * usualMs()));
  }

  /** @param {Situation} situation */
  function wouldAct({ action }) {
    const permitted = action !== undefined && (mode === "heal" || mode === TIERS[action]);
    return permitted && model.status().state === "ready" && usualMs() <= holdBudgetMs();
  }

  /** @param {Situation} situation */
  function admits({ detection }) {
    if (model.status().state !== "ready" || (detection === "possible" && !reportsPossible)) return false;
    recent = recent.filter((at) => now() - at < MINUTE_MS);
    if (recent.length < mostPerMinute) return Boolean(recent.push(now()));
    bus.emit("modelBudget", { decisionsLastMinute: recent.length, dropped: ++dropped });
    return false;
  }

  /**
   * Whether to take the situation's action. A promise means that the caller is to hold its call until then.
   * @param {Situation | undefined} situation @param {boolean} [canHold] @returns {boolean | Promise<boolean>}
   */
  function decide(situation, canHold = false) {
    if (!situation || !admits(situation)) return false;
    const [start, budget] = [now(), holdBudgetMs()];
    let acts = wouldAct(situation);
    const answer = model.evaluate(`${situation.trigger}: ${situation.subject}`);
    const held = acts && canHold && answer !== null;
    const finish = () => record(situation, acts, { latencyMs: now() - start, held, holdBudgetMs: budget });
    if (!answer) finish();
    const answered = answer?.then(finish, () => void dropped++);
    if (!held) return acts;
    return new Promise((resolve) => {
      const deadline = later(() => resolve((acts = false)), budget);
      answer?.catch(() => (acts = false));
      void answered?.then(() => (cancel(deadline), resolve(acts)));
    }).finally(() => Object.assign(heldMs, { total: heldMs.total + now() - start, max: Math.max(heldMs.max, now() - start) }));
  }

  const introspection = {
    holdBudgetMs,
    decisions: () => decisions.slice(-200),
    interventions: () => actions.slice(-200),
    audit: () => [...decisions],
    summary: () => ({ heldMs: { ...heldMs }, model: { decisions: decisions.length, dropped } }),
  };
  return { decide, wouldAct, introspection, latency: () => ({ p50: usualMs(), n: decisions.length }) };
}

/** @typedef {ReturnType<typeof createDecider>} Decider */
