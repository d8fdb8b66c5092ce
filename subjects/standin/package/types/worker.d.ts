// Runs as a worker, and exports nothing.
export {};
