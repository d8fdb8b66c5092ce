declare module "@datadog/browser-rum";
