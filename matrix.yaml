# The built-in matrix. `compatctl init DIR` writes one of your own, whose keys override these.
subject: standin
apps: all
scenarios: all
seeds: 10
presets:
  smoke: {apps: [react-vite, plain-html], scenarios: [a, b, d], seeds: 1}
  pr:
    apps: [plain-html, widgets]
    scenarios: [generated, conditions, retention, size, calls, answers, streams, navigation, cross-origin, platform, widgets]
    boot_apps: all
    seeds: 1
  reference:
    apps:
      react-vite: [state, tanstack, zustand, zustand-on, redux, apollo]
      next-app: [state, swr]
      vue-vite: [pinia]
      sveltekit: [stores]
      angular: [fetch, xhr]
      solid-vite: [signals]
      plain-html: [fetch, push]
    scenarios: [a, b, c, d, e, f, g, h]
    seeds: 10
  installs:
    apps:
      bundler-esbuild: [fetch]
      bundler-vite-5: [fetch]
      bundler-vite: [fetch]
      bundler-webpack: [fetch]
      bundler-rollup: [fetch]
      nuxt: [use-fetch]
      astro: [nanostores]
      react-router: [loaders]
      react-vite-dev: [state]
      next-app-dev: [state]
      vue-vite-dev: [pinia]
      sveltekit-dev: [stores]
      angular-dev: [fetch]
      solid-vite-dev: [signals]
      nuxt-dev: [use-fetch]
      astro-dev: [nanostores]
      react-router-dev: [loaders]
    scenarios: [h, streamed]
    seeds: 1
  real-apps:
    apps: [altair, board, copyparty, datasette, django, fava, gradio, jupyterlab, maildev, nicegui, node-red, speedscope,
           streamlit, svgedit, tiddlywiki, trace-viewer, wagtail]
    scenarios: all
    seeds: 1
  full: {}
