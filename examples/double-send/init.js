// A fetch wrapper with a bug: it calls the real fetch once to time a write, and once more for the app.
const nativeFetch = globalThis.fetch;

globalThis.fetch = (input, init) => {
  const request = new Request(input, init);
  if (request.method !== "GET" && request.method !== "HEAD") {
    const start = performance.now();
    nativeFetch(request.clone())
      .then((response) => response.arrayBuffer())
      .then(() => console.debug(`${request.method} took ${performance.now() - start} ms`))
      .catch(() => {});
  }
  return nativeFetch(request);
};
