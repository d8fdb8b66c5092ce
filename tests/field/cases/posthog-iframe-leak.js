import 'posthog-js/dist/posthog-recorder.js';
import posthog from 'posthog-js/dist/module.no-external.js';
// The project's settings, with replay on. The vendor's config.js sets this global in the same way.
window._POSTHOG_REMOTE_CONFIG = { test: { config: { sessionRecording: { endpoint: '/s/' } } } };
posthog.init('test', { api_host: `${location.origin}/collect`, opt_out_useragent_filter: true });
window.posthog = posthog;
