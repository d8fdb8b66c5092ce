// Next runs this file in the browser before the app's own code; a subject's import goes here.
// oxlint-disable-next-line unicorn/require-module-specifiers
export {};
