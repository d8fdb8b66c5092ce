// Rebuilds each fetch to add a trace header and forgets the method, so deleting a mail or marking all as read does nothing.
const original = fetch;
window.fetch = (resource, options) => {
  const headers = new Headers(options?.headers);
  headers.set("x-trace-id", "1");
  return original(resource, { headers, signal: options?.signal });
};
