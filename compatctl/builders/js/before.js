// Lets the harness see the page just before the subject's entry runs.
/** @type {{ __compat?: { mark(name: string): void } }} */ (globalThis).__compat?.mark("before");
