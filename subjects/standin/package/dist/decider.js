// Turns a situation into a decision. The rules have already chosen the action; the model, if any, only takes its time.
/** @import { Bus, Config, Mode, Situation } from "./types.js" */
/** @import { Model } from "./model.js" */
/** @import { Queue } from "./queue.js" */
import { createLog, TIERS } from "./log.js";
import { now } from "./native.js";

const [LEAST_BUDGET_MS, MOST_BUDGET_MS, BACKGROUND_MS] = [150, 800, 5000];

/** @param {Config} config @param {Mode} mode @param {Model} model @param {Queue} queue @param {Bus} bus */
export function createDecider(config, mode, model, queue, bus) {
  const log = createLog(config, mode, bus);
  const reportsPossible = (config.detect ?? (mode === "observe" ? "possible" : "likely")) === "possible";
  const heldMs = { total: 0, max: 0 };

  function holdBudgetMs() {
    const fixed = config.policy?.holdBudgetMs;
    return typeof fixed === "number" ? fixed : Math.min(MOST_BUDGET_MS, Math.max(LEAST_BUDGET_MS, 1.5 * queue.usualMs()));
  }

  const isReady = () => model.status().state === "ready";
  const permits = (/** @type {Situation} */ { action }) => action !== undefined && (mode === "heal" || mode === TIERS[action]);
  const wouldAct = (/** @type {Situation} */ situation) => permits(situation) && isReady() && queue.expectedMs() <= holdBudgetMs();

  /**
   * Whether to take the situation's action. A promise means that the caller is to hold its call until then.
   * @param {Situation | undefined} situation
   * @param {"can-wait" | "cannot-wait" | "gone"} [call] A call that is gone can only be reported.
   * @returns {boolean | Promise<boolean>}
   */
  function decide(situation, call = "cannot-wait") {
    if (!situation || !isReady() || (situation.detection === "possible" && !reportsPossible)) return false;
    const [start, budget] = [now(), holdBudgetMs()];
    let acts = call !== "gone" && wouldAct(situation);
    const reason = permits(situation) && !acts ? "not held: the answer was not expected in time" : undefined;
    let isOver = false;
    /** @type {((acts: boolean) => void) | undefined} */
    let release;
    const holds = acts && call === "can-wait";
    queue.ask({
      text: `${situation.trigger}: ${situation.subject}`,
      deadline: start + (holds ? budget : BACKGROUND_MS),
      done(answered) {
        const latencyMs = now() - start;
        isOver = true;
        acts &&= answered;
        if (release) Object.assign(heldMs, { total: heldMs.total + latencyMs, max: Math.max(heldMs.max, latencyMs) });
        if (answered) log.record(situation, { acted: acts, latencyMs, held: Boolean(release), holdBudgetMs: budget, reason });
        release?.(acts);
      },
    });
    return holds && !isOver ? new Promise((resolve) => (release = resolve)) : acts;
  }

  const summary = () => ({ heldMs: { ...heldMs }, model: { decisions: log.count(), dropped: queue.budget().dropped } });
  return { decide, wouldAct, introspection: { ...log.introspection, holdBudgetMs, summary } };
}

/** @typedef {ReturnType<typeof createDecider>} Decider */
