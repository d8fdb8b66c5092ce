/** The time that a fixed amount of work takes, which shows whether the CPU is throttled. */
export function spin() {
  const times = [];
  let sum = 0;
  for (let round = 0; round < 4; round++) {
    const start = performance.now();
    for (let i = 0; i < 4e6; i++) sum = (sum * 31 + i) | 0;
    times.push(performance.now() - start);
  }
  // The first round includes compiling.
  return { ms: Math.min(...times.slice(1)), sum };
}
