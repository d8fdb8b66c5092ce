declare module "@sentry/browser";
