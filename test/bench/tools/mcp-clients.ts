import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';

const REQUEST_OPTIONS = { timeout: 30 * 60_000 };

/** The value of `mcpServers` in a configuration file. */
export type ServerConfigs = Record<
  string,
  { command: string; args: string[]; env?: Record<string, string> } | { type: 'http'; url: string }
>;

export async function connectServers(configs: ServerConfigs) {
  const clients = new Map<string, Client>();

  async function close(): Promise<void> {
    await Promise.all([...clients.values()].map((client) => client.close()));
  }

  async function listTools([server, config]): Promise<(Tool & { server: string })[]> {
    const client = new Client({ name: 'tool-benchmark', version: '1.0.0' });
    clients.set(server, client);
    const transport = config.url
      ? new StreamableHTTPClientTransport(new URL(config.url))
      : new StdioClientTransport({ ...config, stderr: 'ignore' });
    await client.connect(transport, REQUEST_OPTIONS);
    const { tools } = await client.listTools({}, REQUEST_OPTIONS);
    return tools.map((tool) => ({ ...tool, server }));
  }

  async function callTool(server: string, name: string, input: Record<string, unknown>) {
    try {
      const { content, isError = false } = (await clients
        .get(server)!
        .callTool({ name, arguments: input }, undefined, REQUEST_OPTIONS)) as CallToolResult;
      const text = content.map((item) => (item.type === 'text' ? item.text : '')).join('\n');
      return { text, isError };
    } catch (error) {
      return { text: (error as Error).message, isError: true };
    }
  }

  try {
    const tools = (await Promise.all(Object.entries(configs).map(listTools))).flat();
    return { tools, callTool, close };
  } catch (error) {
    await close();
    throw error;
  }
}
