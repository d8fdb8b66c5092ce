import node from "@astrojs/node";
import react from "@astrojs/react";
import type { AstroIntegration } from "astro";
import { defineConfig, passthroughImageService } from "astro/config";

const setup: AstroIntegration = {
  name: "setup",
  hooks: {
    "astro:config:setup"({ command, injectScript, updateConfig }) {
      // An island does not wait for the layout's scripts, but it does wait for this one.
      injectScript("before-hydration", 'import "/src/client.ts";');
      // The built server holds its packages, so it runs without node_modules. The dev server cannot inline React.
      if (command === "build") updateConfig({ vite: { ssr: { noExternal: true } } });
    },
  },
};

// <astro-island> names these files in its attributes, which are compared. A hash would change with the subject.
const islandFileNames = {
  entryFileNames: "_astro/[name].js",
  chunkFileNames: ({ name }: { name: string }) =>
    name.includes("before-hydration") ? "_astro/[name].js" : "_astro/[name].[hash].js",
};

export default defineConfig({
  output: "server",
  adapter: node({ mode: "standalone" }),
  integrations: [react(), setup],
  devToolbar: { enabled: false },
  // The client router would fetch a link's page on hover, in a race with the click.
  prefetch: false,
  // The image optimiser is unused, and its native module would tie the build to one platform.
  image: { service: passthroughImageService() },
  vite: { environments: { client: { build: { rolldownOptions: { output: islandFileNames } } } } },
});
