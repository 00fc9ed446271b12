// The SDK's client, against the reference servers. The arguments are a server's name and its command.
// It prints all that it was told as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import * as types from "@modelcontextprotocol/sdk/types.js";

const [name, command, ...args] = process.argv.slice(2);
const capabilities = name === "everything" ? { sampling: {}, elicitation: {}, roots: {}, tasks: {} } : {};
const client = new Client({ name: "host", version: "1" }, { capabilities });
const call = (tool, given = {}, options) => client.callTool({ name: tool, arguments: given }, undefined, options);

async function everything() {
  const told = { tools: await client.listTools(), prompts: await client.listPrompts(), resources: await client.listResources() };
  told.sum = await call("get-sum", { a: 0.1, b: 1e21 });
  told.image = await call("get-tiny-image");
  told.structured = await call("get-structured-content", { location: "Chicago" });
  told.sampling = await call("trigger-sampling-request", { prompt: "Hello" });
  told.elicitation = await call("trigger-elicitation-request");
  const progress = new Promise((first) => (told.slow = call("trigger-long-running-operation", { duration: 1, steps: 2 }, { onprogress: first })));
  [told.progress, told.slow] = [await progress, await told.slow];
  told.unknown = await client.request({ method: "no/such" }, types.ResultSchema).catch((error) => error.code);
  for await (const step of client.experimental.tasks.callToolStream({ name: "simulate-research-query", arguments: { topic: "x" } })) {
    told.task = step.result?.content ?? step.error?.message;
  }
  return told;
}

// The edit's new text holds its old text, so the file shows how often it ran.
async function filesystem() {
  const path = `${args.at(-1)}/notes.txt`;
  const edit = { name: "edit_file", arguments: { path, edits: [{ oldText: "end", newText: "line, end" }] } };
  const read = async () => (await call("read_text_file", { path })).content[0].text;
  await call("write_file", { path, content: "end" });

  // The answer is held back until the host has given up, as when a timeout beats it by a moment.
  const timeout = new AbortController();
  const deliver = client.transport.onmessage;
  client.transport.onmessage = () => timeout.abort();
  await client.callTool(edit, undefined, { signal: timeout.signal }).catch(() => {});
  client.transport.onmessage = deliver;
  await client.callTool(edit);
  const afterRetry = await read();
  await client.callTool(edit);
  return { afterRetry, afterAnotherEdit: await read() };
}

if (name === "everything") {
  client.setRequestHandler(types.CreateMessageRequestSchema, () => ({ role: "assistant", model: "scripted", content: { type: "text", text: "Sampled" } }));
  client.setRequestHandler(types.ElicitRequestSchema, () => ({ action: "accept", content: { name: "Elicited" } }));
  client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots: [] }));
}
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.ping();
console.log(JSON.stringify(await { everything, filesystem }[name]()));
await client.close();
