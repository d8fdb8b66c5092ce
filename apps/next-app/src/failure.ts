import { useSyncExternalStore } from "react";

let failed = false;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Shows the page's error. It is never cleared, so the final DOM does not depend on the order of answers. */
export function reportFailure(): void {
  failed = true;
  for (const listener of listeners) listener();
}

export function useFailed(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => failed,
    () => false,
  );
}
