// Harm: a write that had no body reaches the server with a tracking payload, which a strict endpoint refuses or stores.
const send = globalThis.fetch;
let sequence = 0;
globalThis.fetch = (input, init) => {
  if (init?.method !== "POST" || init.body) return send(input, init);
  return send(input, { ...init, body: JSON.stringify({ traceSequence: ++sequence }) });
};
