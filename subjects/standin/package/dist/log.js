// The record of decisions and actions, and the events that announce them.
/** @import { Bus, Config, Mode, Situation } from "./types.js" */
import { now } from "./native.js";

const PASSIVE = { request: "send", delivery: "deliver", failure: "deliver" };
export const TIERS = { discard: "guard", coalesce: "guard", block: "heal" };

/** @typedef {{acted: boolean, latencyMs: number, held: boolean, holdBudgetMs: number, reason?: string}} Outcome */

/** @param {Config} config @param {Mode} mode @param {Bus} bus */
export function createLog(config, mode, bus) {
  /** @type {object[][]} */
  const [decisions, actions, audit] = [[], [], []];
  /** @type {Map<string, object>} By the id of a decision or an action. */
  const explanations = new Map();

  /** @param {Situation} situation @param {Outcome} outcome */
  function record({ action, ...situation }, { acted, held, holdBudgetMs, ...outcome }) {
    const { trigger, subject, diagnosis, detection } = situation;
    const ran = acted && action ? action : PASSIVE[trigger];
    const tier = acted && action ? TIERS[action] : "passive";
    const id = `d${decisions.length + 1}`;
    const decision = { ...situation, ...outcome, id, at: now(), action: action ?? ran, ran, tier, executed: true, effectiveMode: mode };
    const explanation = { decision, situationText: `${trigger}: ${subject}`, facts: [`The stand-in's rules call it ${diagnosis}.`] };
    decisions.push(decision);
    audit.push({ kind: "decision", decisionId: id, trigger, ran, held, holdBudgetMs, ...outcome });
    explanations.set(id, explanation);
    bus.emit("decide", decision);
    if (detection === "likely" || config.detect === "possible") bus.emit("detect", decision);
    if (!acted) return;
    const done = { id: `a${actions.length + 1}`, decisionId: id, action, tier, trigger, subject, at: now(), ok: true };
    actions.push(done);
    audit.push({ kind: "action", decisionId: id, actionId: done.id, trigger, ran });
    explanations.set(done.id, { ...explanation, action: done });
    bus.emit("act", done);
  }

  const introspection = {
    decisions: () => decisions.slice(-200),
    interventions: () => actions.slice(-200),
    audit: () => [...audit],
    explain: (/** @type {string} */ id) => explanations.get(id) ?? null,
  };
  return { record, count: () => decisions.length, introspection };
}
