// Copies a fetch's FormData to record it, and sends the copy, which has only the text fields: an upload has no file.
const original = fetch;
window.fetch = (input, options) => {
  if (!(options?.body instanceof FormData)) return original(input, options);
  const body = new FormData();
  for (const [name, value] of options.body) if (typeof value === "string") body.append(name, value);
  return original(input, { ...options, body });
};
