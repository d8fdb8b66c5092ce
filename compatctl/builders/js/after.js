// Lets the harness see the page just after the subject's entry runs.
/** @type {{ __compat?: { mark(name: string): void } }} */ (globalThis).__compat?.mark("after");
