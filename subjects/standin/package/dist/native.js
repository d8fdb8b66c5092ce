// Captured at module load, before anything is patched.

export const later = globalThis.setTimeout.bind(globalThis);
export const cancel = globalThis.clearTimeout.bind(globalThis);
export const download = globalThis.fetch.bind(globalThis);
export const now = () => performance.now();

/** @param {string} line */
export function inform(line) {
  console.info(`[GenClass] ${line}`);
}

/** Storage throws where the page may not use it. @param {string} key */
export function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}
