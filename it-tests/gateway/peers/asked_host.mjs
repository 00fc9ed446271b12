// The SDK's client, whose person says first that a write has not happened, and then that it has.
// The arguments are the era and a server's command. It prints what each of three calls was told.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, command, ...args] = process.argv.slice(2);
const versionNegotiation = { mode: era === "modern" ? { pin: "2026-07-28" } : "legacy" };
const client = new Client({ name: "host", version: "1" }, { capabilities: { elicitation: { form: {} } }, versionNegotiation });
const answers = [false, true];
client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { happened: answers.shift() } }));

await client.connect(new StdioClientTransport({ command, args, env: { ...process.env } }));
for (let call = 0; call < 3; call++) {
  const result = await client.callTool({ name: "create_ticket", arguments: { title: era } });
  console.log(JSON.stringify(result.content[0].text));
}
await client.close();
