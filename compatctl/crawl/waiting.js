// Whether the page still waits for something of its own. If not, the crawl can take its next step at once.

/** A chain of more timers than this is a poll or an animation, which never ends. */
const LONGEST_CHAIN = 3;
/** A later timer takes away a message or the like, and is no part of the step. */
const LONGEST_TIMER_MS = 1000;

/** Gives a function that tells whether the page waits for nothing. @param {number} answerMs How long an answer may take. */
export function watchWaiting(answerMs) {
  const now = performance.now.bind(performance);
  /** @type {Map<unknown, number>} When each is due. */
  const timers = new Map();
  let [chain, answerDue] = [0, 0];

  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, [callback, ms, ...rest]) {
      if (typeof callback !== "function" || ms > LONGEST_TIMER_MS) return Reflect.apply(set, self, [callback, ms, ...rest]);
      const place = chain + 1;
      const id = Reflect.apply(set, self, [run, ms, ...rest]);
      /** @this {unknown} @param {unknown[]} values */
      function run(...values) {
        timers.delete(id);
        chain = place;
        try {
          Reflect.apply(callback, this, values);
        } finally {
          chain = 0;
        }
      }
      if (place <= LONGEST_CHAIN) timers.set(id, now() + (Number(ms) || 0));
      return id;
    },
  });
  window.clearTimeout = new Proxy(clearTimeout, { apply: (clear, self, values) => (timers.delete(values[0]), Reflect.apply(clear, self, values)) });

  /** @type {[any, string][]} Their answers come when they will. */
  const questions = [[WebSocket, "send"], [Worker, "postMessage"], [IDBDatabase, "transaction"]];
  for (const [{ prototype }, name] of questions) {
    prototype[name] = new Proxy(prototype[name], { apply: (ask, self, values) => ((answerDue = now() + answerMs), Reflect.apply(ask, self, values)) });
  }

  // A timer that is long overdue was ended by `clearInterval`. Those of a frame cannot be seen from here.
  return () => !frames.length && now() > answerDue && [...timers.values()].every((due) => now() > due + LONGEST_TIMER_MS);
}
