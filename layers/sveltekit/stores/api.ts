import { readonly, writable, type Readable } from "svelte/store";

export interface Api {
  failed: Readable<boolean>;
  /** Resolves to the answer, or sets `failed` and resolves to undefined. */
  request<T>(method: "GET" | "POST" | "PATCH", path: string, body?: object): Promise<T | undefined>;
}

export function createApi(): Api {
  const failed = writable(false);
  return {
    failed: readonly(failed),
    async request<T>(method: string, path: string, body?: object) {
      const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
      try {
        const response = await fetch(`/api/${path}`, { method, ...json });
        if (!response.ok) throw new Error(`HTTP ${response.status}`);
        return (await response.json()) as T;
      } catch {
        failed.set(true);
        return undefined;
      }
    },
  };
}
