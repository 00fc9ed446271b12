// Offers what the scenarios of the conformance suite ask for, over HTTP with sessions, and prints its URL.
// With the argument "stdio" it is on standard streams.
import { randomUUID } from "node:crypto";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";

const text = (words) => ({ type: "text", text: words });
const image = { type: "image", mimeType: "image/png", data: "AAAA" };
const resource = { type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note" } };
const pause = () => new Promise((resume) => setTimeout(resume, 50));

async function thrice(call, method, params) {
  for (const step of [0, 1, 2]) {
    await call.sendNotification({ method, params: params(step) });
    await pause();
  }
  return [text("Done")];
}

async function ask(call, method, params) {
  return [text(JSON.stringify(await call.sendRequest({ method, params }, types.ResultSchema)))];
}

const tools = {
  test_simple_text: () => [text("Hello")],
  test_image_content: () => [image],
  test_audio_content: () => [{ ...image, type: "audio", mimeType: "audio/wav" }],
  test_embedded_resource: () => [resource],
  test_multiple_content_types: () => [text("Hello"), image, resource],
  test_error_handling: () => [text("It failed")],
  test_tool_with_logging: (call) => thrice(call, "notifications/message", (step) => ({ level: "info", data: `Step ${step}` })),
  test_tool_with_progress: (call) => thrice(call, "notifications/progress", (progress) => ({ progressToken: call._meta.progressToken, progress })),
  test_sampling: (call) => ask(call, "sampling/createMessage", { messages: [{ role: "user", content: text("Hello") }], maxTokens: 9 }),
  test_elicitation: (call) => ask(call, "elicitation/create", { message: "Who?", requestedSchema: { type: "object", properties: {} } }),
  test_reconnection: async (call) => {
    call.closeSSEStream?.();
    await pause();
    return [text("Resumed")];
  },
};

function newServer() {
  const capabilities = { tools: {}, prompts: {}, logging: {}, completions: {}, resources: { subscribe: true } };
  const server = new Server({ name: "conformance", version: "1" }, { capabilities });
  const answers = {
    ListTools: () => ({ tools: Object.keys(tools).map((name) => ({ name, description: name, inputSchema: { type: "object" } })) }),
    CallTool: async ({ name }, call) => ({ content: await tools[name](call), isError: name === "test_error_handling" }),
    ListResources: () => ({ resources: [{ uri: "test://note", name: "note" }] }),
    ReadResource: ({ uri }) => ({ contents: [{ uri, mimeType: "text/plain", ...(uri.includes("binary") ? { blob: "AAAA" } : { text: uri }) }] }),
    Subscribe: () => ({}),
    Unsubscribe: () => ({}),
    ListPrompts: () => ({ prompts: [{ name: "greet", description: "Greets" }] }),
    GetPrompt: (asked) => ({ messages: [text(JSON.stringify(asked)), image, resource].map((content) => ({ role: "user", content })) }),
    Complete: () => ({ completion: { values: [] } }),
  };
  for (const [name, answer] of Object.entries(answers)) {
    server.setRequestHandler(types[`${name}RequestSchema`], (request, call) => answer(request.params, call));
  }
  return server;
}

if (process.argv[2] === "stdio") {
  await newServer().connect(new StdioServerTransport());
} else {
  const sessions = new Map();
  const app = createMcpExpressApp().all("/mcp", async (request, response) => {
    let transport = sessions.get(request.get("mcp-session-id"));
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        eventStore: new InMemoryEventStore(),
        retryInterval: 100,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await newServer().connect(transport);
    }
    await transport.handleRequest(request, response, request.body);
  });
  const http = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}
