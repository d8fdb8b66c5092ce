// Runs once on every page, before the router and the islands; a subject's import goes here.
// oxlint-disable-next-line unicorn/require-module-specifiers
export {};
