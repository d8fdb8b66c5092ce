import type { Config } from "@react-router/dev/config";

export default {
  ssr: true,
  // By default the browser asks the server for routes as links appear, at a moment that varies.
  routeDiscovery: { mode: "initial" },
} satisfies Config;
