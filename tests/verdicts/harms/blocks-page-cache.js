// Harm: it holds a lock for as long as the page lives, so going back loads the page again and loses what was typed.
navigator.locks.request("recorder", () => new Promise(() => {}));
