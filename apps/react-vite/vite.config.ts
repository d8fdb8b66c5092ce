import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // Otherwise a shared chunk may run before the entry's first import.
    rolldownOptions: { output: { strictExecutionOrder: true } },
  },
});
