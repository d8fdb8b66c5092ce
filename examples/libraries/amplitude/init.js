import { init } from "@amplitude/analytics-browser";

init("0".repeat(32), { serverUrl: `${location.origin}/collect/events`, autocapture: true, fetchRemoteConfig: false });
