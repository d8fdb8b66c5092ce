// The History API must write every entry it is asked for, and fire only the browser's own events.
import { each, later, next, thrown } from "./lab.js";

const START = location.pathname;
const here = () => location.href.slice(location.origin.length + START.length);

/** Starts from a new last entry, so that no check depends on the one before. @param {() => unknown} act */
async function changes(act) {
  History.prototype.pushState.call(history, "start", "", `${START}?start`);
  const length = history.length;
  /** @type {string[]} */
  const events = [];
  const listening = new AbortController();
  for (const type of ["popstate", "hashchange"])
    addEventListener(type, () => events.push(type), { signal: listening.signal });
  try {
    const returned = await act();
    const now = { address: here(), state: history.state, added: history.length - length };
    await later();
    return { ...now, events, returned };
  } finally {
    listening.abort();
    History.prototype.replaceState.call(history, null, "", START);
  }
}

/** @param {() => void} move */
async function travel(move) {
  const arrived = next(window, "popstate");
  move();
  return { state: (await arrived).state, address: here() };
}

/** @type {Record<string, (write: History["pushState"]) => unknown>} */
const WRITES = {
  "new-url": (write) => write({ a: 1 }, "", `${START}/a?b=%2F#c`),
  "url-object": (write) => write({ a: 1 }, "", new URL("?object", location.href)),
  "stray-percent": (write) => write(null, "", "?a=100%&b=%E9#%"),
  "no-url": (write) => write({ a: 1 }, ""),
  "null-url": (write) => write(null, "", null),
  "same-url": (write) => [1, 2].forEach((step) => write({ step }, "", `${START}?same`)),
  "same-full-url": (write) => [1, 2].forEach((step) => write({ step }, "", location.href)),
  refused: (write) => ({
    otherOrigin: thrown(() => write(null, "", "http://other.localhost/")),
    uncloneable: thrown(() => write(() => {}, "", "?uncloneable")),
  }),
};

/** @type {import("./lab.js").Checks} */
export default {
  ...each("history-push", WRITES, (act) => changes(() => act((...values) => history.pushState(...values)))),
  ...each("history-replace", WRITES, (act) => changes(() => act((...values) => history.replaceState(...values)))),

  "history-state-cloned": () =>
    changes(() => {
      const state = Object.freeze({ map: new Map([[1, 2]]), date: new Date(0) });
      history.replaceState(state, "");
      return { copy: history.state !== state, map: history.state.map.get(1), date: history.state.date instanceof Date };
    }),

  "history-hash": () =>
    changes(async () => {
      const changed = next(window, "hashchange");
      location.hash = "part";
      return new URL((await changed).newURL).hash;
    }),

  "history-back-forward": () =>
    changes(async () => {
      for (const step of [1, 2]) history.pushState({ step }, "", `?step=${step}`);
      return [
        await travel(() => history.back()),
        await travel(() => history.go(-1)),
        await travel(() => history.forward()),
        await travel(() => history.go(1)),
      ];
    }),

  "history-handler": () =>
    changes(async () => {
      const before = window.onpopstate;
      /** @type {unknown[]} */
      const states = [];
      Object.assign(window, { onpopstate: (/** @type {PopStateEvent} */ event) => states.push(event.state) });
      history.pushState("pushed", "", "?pushed");
      await travel(() => history.back());
      await travel(() => history.forward());
      await later();
      Object.assign(window, { onpopstate: before });
      return states;
    }),
};
