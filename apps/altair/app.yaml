title: Altair GraphQL Client 8.5.9
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . altair-static@8.5.9 graphql@16.15.0
  start: node server.mjs 19403
  target: http://localhost:19403/
  allow_writes: true
  flow: [main.yaml]
  block: [altairgraphql.dev, cdn.jsdelivr.net]  # The plugin manager lists and loads plugins from these.
