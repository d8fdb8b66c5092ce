// Gives a subject's probe the way to the model that its worker has loaded. No request is made, so it also works offline.
const page = /** @type {Record<string, any>} */ (globalThis);
const { parse, stringify } = JSON;

/** @param {string} name @param {unknown} status @param {boolean} stopsTime */
export function shareModel(name, status, stopsTime) {
  const [send, prompt] = [page[name], page.prompt.bind(page)];
  delete page[name];
  /** @type {Map<number, (answer: string) => void>} */
  const waiting = new Map();
  let lastId = 0;

  /** A dialog is the one call that waits for us with virtual time standing still. @param {string} question @returns {Promise<string>} */
  const carry = (question) =>
    new Promise((resolve) => {
      if (stopsTime) return resolve(prompt(name, question));
      waiting.set(++lastId, resolve);
      send(stringify([lastId, question]));
    });

  Object.defineProperty(page, "__compatSharedModel", {
    value: {
      status,
      /** @param {unknown} question */
      async ask(question) {
        const { value, error } = parse(await carry(stringify(question)));
        if (error) throw Object.assign(new Error(error.message), error);
        return value;
      },
      /** @param {number} id @param {string} answer */
      hear(id, answer) {
        waiting.get(id)?.(answer);
        waiting.delete(id);
      },
    },
  });
}
