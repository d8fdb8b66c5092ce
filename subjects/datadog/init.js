import { datadogRum } from "@datadog/browser-rum";

datadogRum.init({
  applicationId: "compat",
  clientToken: "compat",
  service: "app",
  proxy: `${location.origin}/collect`,
  sessionSampleRate: 100,
  sessionReplaySampleRate: 100,
  trackResources: true,
  trackLongTasks: true,
  trackUserInteractions: true,
  allowedTracingUrls: [location.origin],
  // Its own telemetry is sampled at random, which would make trials differ.
  telemetrySampleRate: 0,
});

// The SDK sends a batch after 30 s or at 16 KiB. A trial is shorter, so one large event fills the first batch.
datadogRum.addAction("started", { padding: "x".repeat(16 * 1024) });
