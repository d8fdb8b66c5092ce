import { browserTracingIntegration, init } from "@sentry/browser";

init({
  dsn: `http://field@${location.host}/collect/1`,
  tracesSampleRate: 1,
  integrations: [browserTracingIntegration()],
});
