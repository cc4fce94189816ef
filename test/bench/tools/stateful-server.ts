// Serves one server of a split over stdio: STATE_FILE=PATH node stateful-server.ts SPLIT SERVER
import { readFileSync, writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { loadSplit } from './task.ts';

const [splitName, serverName] = process.argv.slice(2);
const stateFile = process.env.STATE_FILE!;
const { servers } = await loadSplit(splitName);
const { instructions, tools } = servers.find(({ name }) => name === serverName)!;

const server = new McpServer({ name: serverName, version: '1.0.0' }, { instructions });
for (const tool of tools) {
  const { description, parameters: inputSchema, annotations } = tool;
  server.registerTool(tool.name, { description, inputSchema, annotations }, (input) => {
    const state = JSON.parse(readFileSync(stateFile, 'utf8'));
    const result = tool.handleCall(state, input);
    writeFileSync(stateFile, JSON.stringify(state));
    const text = typeof result === 'string' ? result : JSON.stringify(result);
    return { content: [{ type: 'text', text }] };
  });
}
await server.connect(new StdioServerTransport());
