// A help desk in both eras of the protocol. Each call is a line in the file that its first argument names.
// With "http" after that, it serves stateless HTTP and prints its URL.
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const [effects, transport] = process.argv.slice(2);

// LangChain.js retries after an error of the protocol, and the Python frameworks after a tool's error.
function fail(title, text) {
  if (title === "js") {
    throw new Error(text);
  }
  return { ...say(text), isError: true };
}

const say = (text) => ({ content: [{ type: "text", text }] });
const tools = {
  create_ticket: (title) => fail(title, "The backend timed out"),
  ticket_status: (title, times) => (times < 3 ? fail(title, "Busy") : say("open")),
  comment: (title, times) => say(`comment ${times}`),
};

function desk() {
  const server = new Server({ name: "desk", version: "1" }, { capabilities: { tools: {} } });
  const inputSchema = { type: "object", properties: { title: { type: "string" } } };
  server.setRequestHandler("tools/list", () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema, annotations: { readOnlyHint: name === "ticket_status" } })),
  }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const effect = `${params.name} ${params.arguments.title}`;
    appendFileSync(effects, `${effect}\n`);
    const times = readFileSync(effects, "utf8").split("\n").filter((line) => line === effect).length;
    return tools[params.name](params.arguments.title, times);
  });
  return server;
}

if (transport === "http") {
  const handler = createMcpHandler(desk);
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? Readable.toWeb(request) : undefined;
    const answer = await handler.fetch(new Request(`http://${headers.host}${request.url}`, { method, headers, body, duplex: "half" }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    Readable.from(answer.body ?? []).pipe(response);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  serveStdio(desk);
}
