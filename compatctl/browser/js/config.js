/**
 * Gives the subject its config under a global name, and notes whether anything read it.
 * @param {string} name
 * @param {unknown} config
 */
export function configure(name, config) {
  Reflect.get(globalThis, "__compat").configs[name] = JSON.stringify(config);
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get() {
      Object.defineProperty(globalThis, "__compatConfigRead", { value: true, configurable: true });
      return config;
    },
    set(replacement) {
      config = replacement;
    },
  });
}
