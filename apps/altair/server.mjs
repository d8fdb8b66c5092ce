// Serves Altair, and a GraphQL endpoint for it to query.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import altair from "altair-static";
import { buildSchema, graphql } from "graphql";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const port = Number(process.argv[2]);

const schema = buildSchema(`
  type Book { title: String!, author: String! }
  type Query { "Every book on the shelf." books: [Book!]! }
  type Mutation { addBook(title: String!, author: String!): Book! }
`);
const books = [
  { title: "Middlemarch", author: "George Eliot" },
  { title: "Persuasion", author: "Jane Austen" },
];
const rootValue = {
  books,
  addBook(book) {
    books.push(book);
    return book;
  },
};

const page = altair.renderAltair({
  endpointURL: "/graphql",
  initialQuery: "{ books { title } }",
  disableAccount: true,
  initialSettings: { "alert.disableUpdateNotification": true, "banners.disable": true },
});

async function answer(request) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pathname === "/") return [200, "text/html", page];
  if (pathname === "/graphql") {
    const { query = "", variables, operationName } = await json(request).catch(() => ({}));
    const result = await graphql({ schema, rootValue, source: query, variableValues: variables, operationName });
    return [200, "application/json", JSON.stringify(result)];
  }
  const file = await readFile(join(altair.getDistDirectory(), pathname)).catch(() => null);
  return file ? [200, TYPES[extname(pathname)] ?? "application/octet-stream", file] : [404, "text/plain", "Not found"];
}

createServer(async (request, response) => {
  const [status, type, body] = await answer(request).catch(() => [400, "text/plain", "Bad request"]);
  if (altair.isSandboxFrame(request.url)) response.setHeader("content-security-policy", altair.SANDBOX_FRAME_CSP);
  response.writeHead(status, { "content-type": type }).end(body);
}).listen(port, "127.0.0.1");
