// The recorder is bundled, since the page cannot load it from PostHog. project.json turns it on, with network capture.
import "posthog-js/dist/posthog-recorder";
import posthog from "posthog-js/dist/module.no-external";

posthog.init("compat", {
  api_host: `${location.origin}/collect`,
  capture_pageview: "history_change",
  // PostHog ignores automated browsers unless told otherwise.
  opt_out_useragent_filter: true,
  // For a returning visitor the recorder would start at once, before the line below.
  disable_session_recording: true,
});
// Otherwise it captures no request on localhost, where most checks run.
if (posthog.sessionRecording) posthog.sessionRecording._forceAllowLocalhostNetworkCapture = true;
posthog.startSessionRecording();
