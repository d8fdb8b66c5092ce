/** @import { Bus } from "./types.js" */

const EVENTS = "decide detect act status report event shadow breaker limit modelBudget check expectation".split(" ");

/** @returns {Bus} */
export function createBus() {
  /** @type {Map<string, Set<(payload: any) => void>>} */
  const listeners = new Map(EVENTS.map((name) => [name, new Set()]));
  return {
    on(name, listener) {
      const others = listeners.get(name);
      if (!others) throw new TypeError(`Unknown event ${name}`);
      others.add(listener);
      return () => void others.delete(listener);
    },
    emit(name, payload) {
      for (const listener of listeners.get(name) ?? []) {
        try {
          listener(payload);
        } catch {
          // A plugin's fault must not reach the app.
        }
      }
    },
  };
}
