// Rebuilds a fetch's options to add a tracing header and leaves out the body: a new transaction is not saved.
const original = fetch;
window.fetch = (input, options) => {
  if (!options) return original(input);
  const headers = new Headers(options.headers);
  headers.set("x-trace", "1");
  return original(input, { method: options.method, signal: options.signal, headers });
};
