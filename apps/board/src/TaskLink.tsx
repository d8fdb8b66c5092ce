import { useEffect } from "react";
import { Link } from "react-router";
import { client, taskQuery } from "./api.ts";
import type { Task } from "./task.ts";

const prefetch = (id: number) => void client.prefetchQuery(taskQuery(id));
// Safari has no requestIdleCallback.
const whenIdle = window.requestIdleCallback ?? setTimeout;

/** Prefetches the task's page on hover, or when idle after a random wait that spreads the requests out. */
export function TaskLink({ task: { id, title } }: { task: Task }) {
  useEffect(() => {
    const timer = setTimeout(() => whenIdle(() => prefetch(id)), 500 + Math.random() * 2500);
    return () => clearTimeout(timer);
  }, [id]);
  return (
    <Link to={`/tasks/${id}`} onMouseEnter={() => prefetch(id)}>
      {title}
    </Link>
  );
}
