// What stands for the lab's helpers in a cause's code, which has no lab behind it.

/** @param {string} endpoint @param {{ type?: string, text?: string }} options */
export const lab = (endpoint, { type = "", text } = {}) => (text === undefined ? `/${endpoint}` : `data:${type},${encodeURIComponent(text)}`);

/** @param {Promise<Response>} call */
export const echoed = async (call) => (await call).status;

/** @param {Promise<XMLHttpRequest>} call */
export const xhrEchoed = async (call) => (await call).status;

/** @param {string} text */
export const plain = (text) => text;
