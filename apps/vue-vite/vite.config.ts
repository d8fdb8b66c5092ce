import { defineConfig } from "vite";
import vue from "@vitejs/plugin-vue";

export default defineConfig({
  plugins: [vue()],
  // Otherwise a chunk shared with a layer may run ahead of the entry's first import.
  build: { rolldownOptions: { output: { strictExecutionOrder: true } } },
});
