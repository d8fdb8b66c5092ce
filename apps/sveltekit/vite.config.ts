import adapter from "@sveltejs/adapter-node";
import { sveltekit } from "@sveltejs/kit/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    sveltekit({
      adapter: adapter({ precompress: false }),
      // Relative paths would give links one href on the server and another in the browser.
      paths: { relative: false },
      // The defaults are the build's timestamp and an hourly request.
      version: { name: "1", pollInterval: 0 },
    }),
  ],
  build: { reportCompressedSize: false },
});
