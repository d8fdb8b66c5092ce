// The model answers one question at a time. As in GenClass, a question that misses its deadline leaves no event behind.
/** @import { Bus, Config } from "./types.js" */
/** @import { Model } from "./model.js" */
import { cancel, later, now } from "./native.js";

const [MOST_WAITING, MOST_PER_MINUTE, SAMPLES, MINUTE_MS] = [32, 30, 20, 60_000];
const [WARM_UP_TOKENS, USUAL_TOKENS, ROUND_TRIP_MS] = [430, 1200, 20];

/** @typedef {{text: string, deadline: number, done(answered: boolean): void}} Question */

/** @param {Config} config @param {Model} model @param {Bus} bus */
export function createQueue(config, model, bus) {
  const mostPerMinute = (config.model && config.model.maxDecisionsPerMinute) || MOST_PER_MINUTE;
  const stats = { timeouts: 0 };
  /** @type {Question[]} */
  const waiting = [];
  /** @type {number[]} */
  const samples = [];
  /** @type {number[]} */
  let sentAt = [];
  let dropped = 0;
  let computing = false;

  function budget() {
    sentAt = sentAt.filter((at) => now() - at < MINUTE_MS);
    return { decisionsLastMinute: sentAt.length, dropped };
  }

  /** Until the first answer it has only the warm-up, which is shorter than a real question. */
  function latency() {
    const sorted = samples.slice(-SAMPLES).toSorted((a, b) => a - b);
    const msPerToken = model.estimateMs() / USUAL_TOKENS;
    const p50 = sorted[(sorted.length - 1) >> 1] ?? msPerToken * WARM_UP_TOKENS;
    return { p50, n: sorted.length, msPerToken, source: sorted.length > 0 ? "evaluations" : "warmup" };
  }

  const usualMs = () => (samples.length > 0 ? latency().p50 : model.estimateMs() + ROUND_TRIP_MS);

  /** @param {Question} question */
  function send({ text, deadline, done }) {
    const start = now();
    sentAt.push(start);
    const answer = model.evaluate(text);
    if (!answer) return done(true);
    let open = (computing = true);
    /** @param {boolean} answered */
    function end(answered) {
      if (!open) return;
      open = computing = false;
      cancel(timer);
      if (answered) samples.push(now() - start);
      done(answered);
      sendNext();
    }
    const timer = later(() => (stats.timeouts++, end(false)), deadline - start);
    answer.then(() => end(true), () => end(false));
  }

  function sendNext() {
    const question = computing ? undefined : waiting.shift();
    if (!question) return;
    if (now() >= question.deadline) question.done(false);
    else if (budget().decisionsLastMinute < mostPerMinute) send(question);
    else {
      if (++dropped === 1) bus.emit("modelBudget", budget());
      question.done(false);
    }
    sendNext();
  }

  return {
    stats,
    budget,
    latency,
    usualMs,
    expectedMs: () => usualMs() * (1 + waiting.length + Number(computing)),
    /** Without a model or a delay, `done` is called before this returns. @param {Question} question */
    ask(question) {
      if (waiting.push(question) > MOST_WAITING) waiting.shift()?.done(false);
      sendNext();
    },
  };
}

/** @typedef {ReturnType<typeof createQueue>} Queue */
