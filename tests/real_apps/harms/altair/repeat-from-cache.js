// Answers a repeated fetch from memory by its address alone, ignoring the body, so every query gets the first one's result.
const answers = new Map();
const original = fetch;
window.fetch = async (resource, options) => {
  const address = String(resource.url ?? resource);
  if (!answers.has(address)) answers.set(address, original(resource, options));
  return (await answers.get(address)).clone();
};
