// Serves the lab of an emitted test, prints its port, and ends when its input closes.
const { createServer } = require("node:http");
const { WebSocketServer } = require("ws");
const { Lab, chooseProtocol } = require("./lab.cjs");

const lab = new Lab();
const urlOf = (request) => new URL(`http://app.localhost${request.url}`);
const sockets = new WebSocketServer({ noServer: true, handleProtocols: chooseProtocol });
const server = createServer((request, response) => lab.answer(request, urlOf(request), response));
server.on("upgrade", (request, connection, head) =>
  sockets.handleUpgrade(request, connection, head, (socket) => lab.listen(request, urlOf(request), socket)),
);
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.resume().on("end", () => process.exit());
