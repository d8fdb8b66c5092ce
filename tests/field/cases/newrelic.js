import { BrowserAgent } from "@newrelic/browser-agent/loaders/browser-agent";

const beacon = `${location.host}/collect`;
const info = { applicationID: "1", licenseKey: "field", beacon, errorBeacon: beacon };

export const agent = new BrowserAgent({ info, init: { ssl: false } });
