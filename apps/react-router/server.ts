import { createServer } from "node:http";
import { createRequestListener } from "@react-router/node";
import sirv from "sirv";
import * as build from "virtual:react-router/server-build";

// In place of react-router-serve, which needs node_modules at run time.
const serveFile = sirv("build/client");
const render = createRequestListener({ build, mode: "production" });

createServer((request, response) => serveFile(request, response, () => render(request, response))).listen(
  Number(process.env.PORT),
  process.env.HOST ?? "127.0.0.1",
);
