import { reactRouter } from "@react-router/dev/vite";
import { defineConfig } from "vite";

// The built server holds its packages, so it runs without node_modules. The dev server cannot inline React.
const bundledServer = { resolve: { noExternal: true as const }, build: { rolldownOptions: { input: "./server.ts" } } };

export default defineConfig(({ command }) => ({
  plugins: [reactRouter()],
  build: { reportCompressedSize: false },
  environments: {
    // Otherwise a chunk shared with a route may run ahead of the entry's first import.
    client: { build: { rolldownOptions: { output: { strictExecutionOrder: true } } } },
    ssr: command === "build" ? bundledServer : {},
  },
}));
