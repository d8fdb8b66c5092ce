import { init } from "@sentry/browser";
import { BrowserTracing } from "@sentry/tracing";

// This release traces requests only inside a transaction, so the page load's is kept open.
const tracing = new BrowserTracing({ idleTimeout: 30_000 });

init({ dsn: `http://field@${location.host}/collect/1`, tracesSampleRate: 1, integrations: [tracing] });
