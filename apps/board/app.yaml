title: Task board (React 19, sonner, nprogress, dnd kit, vaul, TanStack Query)
check:
  install: npm ci --no-audit --no-fund && npm run build
  start: node server.ts 19408
  target: http://localhost:19408/
  allow_writes: true
  flow: [main.yaml]
