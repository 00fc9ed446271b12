// LangChain.js with its MCP adapter and retry middleware. Each argument is a server's configuration.
import { MCPAdapter } from "@langchain/mcp-adapters";
import { createAgent, FakeToolCallingModel, toolRetryMiddleware } from "langchain";

for (const given of process.argv.slice(2)) {
  const desk = JSON.parse(given);
  if (desk.mode !== "legacy") {
    // Its default promises to ask the person, which an agent with no checkpointer cannot do.
    desk.elicitation = false;
  }
  const adapter = new MCPAdapter({ servers: { desk: desk.url ? desk : { ...desk, env: { ...process.env } } } });
  const tools = await adapter.listTools();
  const ask = (name, turn) => [{ name: tools.find((tool) => tool.name.endsWith(name)).name, args: { title: "js" }, id: `${turn}` }];
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls: [...["create_ticket", "ticket_status", "comment", "comment"].map(ask), []] }),
    tools,
    middleware: [toolRetryMiddleware({ initialDelayMs: 0 })],
  });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: "Open a ticket" }] });
  console.log(JSON.stringify({ js: messages.filter((message) => message.type === "tool").map((message) => message.text) }));
  await adapter.close();
}
