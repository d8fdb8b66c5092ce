// Serves the built board and keeps its tasks in memory: node server.ts PORT
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { COLUMNS, type Task } from "./src/task.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

let tasks: Task[] = [
  { id: 1, title: "Order seeds", notes: "Tomatoes, beans and basil.", column: "To do" },
  { id: 2, title: "Mend the fence", notes: "Two posts by the gate are loose.", column: "To do" },
  { id: 3, title: "Dig the beds", notes: "Start on the south side.", column: "Doing" },
  { id: 4, title: "Clean the shed", notes: "The old paint went to the depot.", column: "Done" },
];
let lastId = tasks.length;

async function api(request: IncomingMessage, path: string): Promise<[status: number, body: unknown]> {
  const task = tasks.find(({ id }) => path === `/api/tasks/${id}`);
  switch (`${request.method} ${task ? "task" : path}`) {
    case "POST /api/keep-alive":
      return [200, { time: Date.now() }];
    case "GET /api/tasks":
      return [200, tasks];
    case "POST /api/tasks": {
      const { title, notes = "" } = (await json(request)) as Partial<Task>;
      if (!title?.trim()) return [422, { error: "A task needs a title" }];
      tasks.push({ id: ++lastId, title, notes, column: "To do" });
      return [201, tasks.at(-1)];
    }
    case "GET task":
      return [200, task];
    case "PATCH task": {
      const { column } = (await json(request)) as Task;
      if (!COLUMNS.includes(column)) return [422, { error: "No such column" }];
      return [200, Object.assign(task!, { column })];
    }
    case "DELETE task":
      tasks = tasks.filter((each) => each !== task);
      return [200, task];
    default:
      return [404, { error: "Not found" }];
  }
}

createServer(async (request, response) => {
  const path = URL.parse(request.url ?? "", "http://localhost")?.pathname ?? "/";
  if (path.startsWith("/api/")) {
    const [status, body] = await api(request, path).catch(() => [400, { error: "Bad request" }] as const);
    // Answers take uneven times, as those of a real backend do.
    await sleep(30 + Math.random() * 120);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    return;
  }
  const name = path.startsWith("/assets/") ? path : "index.html";
  const file = await readFile(join(import.meta.dirname, "dist", name)).catch(() => null);
  response.writeHead(file ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(file);
}).listen(Number(process.argv[2]), "127.0.0.1");
