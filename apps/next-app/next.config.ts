import type { NextConfig } from "next";

// Without a fixed root, a lock file in any parent folder changes the standalone folder's layout.
const root = process.cwd();

export default {
  output: "standalone",
  outputFileTracingRoot: root,
  turbopack: { root },
  // The image optimiser is unused, and its native module would tie the build to one platform.
  images: { unoptimized: true },
  outputFileTracingExcludes: { "*": ["**/node_modules/sharp/**", "**/node_modules/@img/**"] },
  typescript: { ignoreBuildErrors: true },
  compress: false,
  // The badge shows what the dev server is busy with, which differs from trial to trial.
  devIndicators: false,
} satisfies NextConfig;
