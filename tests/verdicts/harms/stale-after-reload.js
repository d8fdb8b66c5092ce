// Harm: after a reload the app is given the previous load's answers, so what the user saved seems to be gone.
const send = globalThis.fetch;
globalThis.fetch = async (input, init) => {
  if (typeof input !== "string" || (init?.method ?? "GET") !== "GET") return send(input, init);
  // Nothing ever expires an entry, not even a write.
  const key = `read-cache:${input}`;
  const kept = localStorage.getItem(key);
  if (kept !== null) return new Response(kept, { headers: { "content-type": "application/json" } });
  const response = await send(input, init);
  if (response.ok) localStorage.setItem(key, await response.clone().text());
  return response;
};
