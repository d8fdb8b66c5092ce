import { defineConfig } from "vite";
import solid from "vite-plugin-solid";

export default defineConfig({
  plugins: [solid()],
  // Otherwise a chunk shared with a layer may run ahead of the entry's first import.
  build: { rolldownOptions: { output: { strictExecutionOrder: true } } },
});
