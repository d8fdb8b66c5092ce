// Lets code that runs in the page ask for what only the browser's driver can do: real input, collecting garbage, and measuring.

/** @typedef {[method: string, params?: object]} Command */
/** @typedef {{ commands: Command[] } | { value: unknown } | { error: string }} Message */

/** @type {Record<string, Function>} */
export const natives = Reflect.get(globalThis, "__compat").natives;
export const NativePromise = /** @type {PromiseConstructor} */ ((async () => {})().constructor);

/** @type {Message[]} */
const messages = [];
let [taken, wake] = [0, () => {}];
/** @type {(answer: any) => void} */
let resume = () => {};

/** @param {Message} message */
function post(message) {
  messages[messages.length] = message;
  wake();
}

/** The last one's answer, or null if the browser cannot do it. @param {Command[]} commands @returns {Promise<any>} */
export function askBrowser(commands) {
  return new NativePromise((resolve) => {
    resume = resolve;
    post({ commands });
  });
}

/** The next message as JSON. @param {unknown} answer what became of the last one's commands */
export async function next(answer) {
  resume(answer);
  if (taken === messages.length) await new NativePromise((resolve) => (wake = () => resolve(null)));
  return Reflect.get(globalThis, "__compat").json(messages[taken++]);
}

/** @param {string} address a module with a function `run` @param {unknown[]} values */
export function start(address, values) {
  (async () => {
    try {
      post({ value: await (await import(address)).run(values[0], values[1]) });
    } catch (error) {
      post({ error: `${error}` });
    }
  })();
  return next(null);
}

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new NativePromise((resolve) => natives.setTimeout.call(globalThis, resolve, ms));
}
