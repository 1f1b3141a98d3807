// Lists the tools and prompts and reads one message, with the TypeScript MCP SDK's client.
// Usage: node typescript-client.js SUBJECT COMMAND…

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const [subject, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
const call = async (name, given) =>
  (await client.callTool({ name, arguments: given })).structuredContent;

const { tools } = await client.listTools();
for (const tool of tools) new AjvJsonSchemaValidator().getValidator(tool.inputSchema);
const { prompts } = await client.listPrompts();
const found = await call("search_messages", { subject });
const read = await call("get_message", { message_id: found.messages[0].id });
const names = (listed) => listed.map(({ name }) => name);
console.log(
  JSON.stringify({ tools: names(tools), prompts: names(prompts), body: read.messages[0].body }),
);
await client.close();
