import { MutationCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { toast } from "sonner";
import type { Task } from "./task.ts";

export async function send<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: body && { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const client: QueryClient = new QueryClient({
  defaultOptions: { queries: { staleTime: 10_000, retry: false } },
  mutationCache: new MutationCache({
    onError: (error) => void toast.error(error.message),
    onSettled: () => void client.invalidateQueries({ refetchType: "active" }),
  }),
});

export const tasksQuery = queryOptions({ queryKey: ["tasks"], queryFn: () => send<Task[]>("GET", "tasks") });

export const taskQuery = (id: number) =>
  queryOptions({ queryKey: ["task", id], queryFn: () => send<Task>("GET", `tasks/${id}`) });
