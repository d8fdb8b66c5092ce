// Heads a bundle for Node: the CommonJS modules in it still call `require` for Node's own modules.
// oxlint-disable-next-line no-unused-vars
const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
