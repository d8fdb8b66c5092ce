import { join } from "node:path";
import {
  AngularNodeAppEngine,
  createNodeRequestHandler,
  isMainModule,
  writeResponseToNodeResponse,
} from "@angular/ssr/node";
import express from "express";

const engine = new AngularNodeAppEngine();
const server = express();

server.use(express.static(join(import.meta.dirname, "../browser"), { maxAge: "1y", immutable: true, index: false }));
server.use((request, response, next) => {
  engine
    .handle(request)
    .then((page) => (page ? writeResponseToNodeResponse(page, response) : next()))
    .catch(next);
});

// The build imports this module too, and must not open a port.
if (isMainModule(import.meta.url)) {
  server.listen(Number(process.env["PORT"] || 4000), process.env["HOST"] || "127.0.0.1", (error) => {
    if (error) throw error;
  });
}

export const reqHandler = createNodeRequestHandler(server);
