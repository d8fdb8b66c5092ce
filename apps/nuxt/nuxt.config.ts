export default defineNuxtConfig({
  compatibilityDate: "2026-12-01",
  telemetry: false,
  devtools: { enabled: false },
  css: ["~/base.css"],
  app: {
    rootAttrs: { id: "app" },
    head: { title: "Nuxt app", htmlAttrs: { lang: "en" }, link: [{ rel: "icon", href: "data:," }] },
  },
  // The defaults are a random id and an hourly request for the newest one.
  buildId: "1",
  experimental: {
    checkOutdatedBuildInterval: false,
    // It lets a frame, which comes in real time, race with a timer of 100 ms before each navigation.
    navigationRepaint: false,
  },
  sourcemap: false,
  // Without a preset, Nitro builds for the hosting service that it finds in the environment.
  nitro: { preset: "node-server" },
  // The views are shared with vue-vite, which is checked without this.
  typescript: { tsConfig: { compilerOptions: { noUncheckedIndexedAccess: false } } },
});
