// Gives a checked app the same date and the same random numbers on every visit.

/**
 * @param {number} seed
 * @param {number} aheadMs How far the page's date is from the browser's.
 * @param {string[]} others Parts of the addresses of the subject's scripts.
 * @param {boolean} byPlace Gives each place in a script numbers of its own, so that one more draw moves no other's.
 */
export function seedPage(seed, aheadMs, others, byPlace) {
  const [NativeDate, nativeNow] = [Date, Date.now];
  const now = () => nativeNow() + aheadMs;
  NativeDate.now = new Proxy(nativeNow, { apply: now });
  globalThis.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    apply: () => new NativeDate(now()).toString(),
    construct: (native, given, kind) => Reflect.construct(native, given.length ? given : [now()], kind),
  });

  /** @type {Map<string, number>} */
  const states = new Map();
  let place = "";
  function next() {
    let state = states.get(place);
    if (state === undefined) {
      const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
      const page = Number(visit?.serverTiming?.find(({ name }) => name === "compatctl-page")?.description ?? 0);
      state = [...place].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed + 7919 * page);
    }
    states.set(place, (state = (state + 0x9e3779b9) | 0));
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  /** The subject's own draws must not move the app's along. @param {any} holder @param {string} name @param {(native: any) => unknown} seeded */
  function seedFor(holder, name, seeded) {
    if (!holder[name]) return;
    const ours = new Proxy(holder[name], {
      apply(native, self, given) {
        const [value, frames] = [Reflect.apply(native, self, given), String(new Error().stack).split("\n").filter((line) => /https?:/.test(line))];
        const caller = frames[holder[name] === ours ? 0 : 1] ?? "";
        place = (byPlace && /\.m?js(?:\?\S*)?(:\d+:\d+)\)?$/.exec(caller)?.[1]) || "";
        return others.some((part) => caller.includes(part)) ? value : seeded(value);
      },
    });
    holder[name] = ours;
  }

  const digit = () => Math.floor(next() * 16).toString(16);
  seedFor(Math, "random", next);
  seedFor(Crypto.prototype, "randomUUID", () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit));
  seedFor(Crypto.prototype, "getRandomValues", (/** @type {Uint8Array} */ filled) => {
    const bytes = new Uint8Array(filled.buffer, filled.byteOffset, filled.byteLength);
    bytes.set(bytes.map(() => next() * 256));
    return filled;
  });
}
