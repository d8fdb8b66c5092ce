// Replace this with the lines that import and start your library.
const nativeFetch = globalThis.fetch;
globalThis.fetch = (...args) => nativeFetch(...args);
