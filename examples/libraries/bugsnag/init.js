import Bugsnag from "@bugsnag/browser";

const endpoints = { notify: `${location.origin}/collect/notify`, sessions: `${location.origin}/collect/sessions` };
Bugsnag.start({ apiKey: "0".repeat(32), endpoints });
