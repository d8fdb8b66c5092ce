import * as Sentry from "@sentry/browser";

Sentry.init({
  dsn: `${location.protocol}//key@${location.host}/collect/1`,
  // With a release, the SDK reports a session as soon as the page has loaded.
  release: "app@1.0.0",
  integrations: [Sentry.browserTracingIntegration(), Sentry.replayIntegration()],
  tracesSampleRate: 1,
  replaysSessionSampleRate: 1,
});
