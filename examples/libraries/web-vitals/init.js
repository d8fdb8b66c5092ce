import { onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals";

const report = ({ name, value }) => navigator.sendBeacon("/collect", JSON.stringify({ name, value }));
for (const measure of [onCLS, onFCP, onINP, onLCP, onTTFB]) measure(report);
