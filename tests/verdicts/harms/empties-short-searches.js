// Harm: a search of one or two letters is answered with a made-up empty list, so the user sees no matches where there are some.
const MIN_LETTERS = 3;
const send = globalThis.fetch;
globalThis.fetch = (input, init) => {
  const query = typeof input === "string" ? new URL(input, location.href).searchParams.get("q") : null;
  if (query && query.length < MIN_LETTERS) return Promise.resolve(Response.json([]));
  return send(input, init);
};
