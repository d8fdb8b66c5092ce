import "posthog-js/dist/recorder-v2";
import posthog from "posthog-js";

// posthog-project.json turns on recording with request bodies, which is what wraps fetch.
posthog.init("field", { opt_out_useragent_filter: true, api_host: `${location.origin}/collect` });
