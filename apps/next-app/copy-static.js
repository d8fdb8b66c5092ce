import { cpSync } from "node:fs";

// Next leaves the browser's files out of the standalone folder, but serves them when they are there.
cpSync(".next/static", ".next/standalone/.next/static", { recursive: true });
