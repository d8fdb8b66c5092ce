// Harm: it listens for "unload", so going back loads the page again and loses what was typed.
addEventListener("unload", () => {});
