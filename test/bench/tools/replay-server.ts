import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  type CallToolRequest,
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { startHttpServer } from './http.ts';
import type { ServerConfigs } from './mcp-clients.ts';

interface RecordedServer {
  name: string;
  tools: Tool[];
}

/** Takes `toolCount` tools from the catalog, repeating its servers as NAME-2, NAME-3 if needed. */
export function selectPadding(catalogFile: string, toolCount: number, excludedNames: string[]) {
  const catalog: RecordedServer[] = JSON.parse(readFileSync(catalogFile, 'utf8')).servers.filter(
    ({ name, tools }) => tools.length > 0 && !excludedNames.includes(name),
  );
  if (catalog.length === 0) throw new Error(`--catalog ${catalogFile} has no usable server.`);
  const servers: RecordedServer[] = [];
  for (let index = 0, remainingCount = toolCount; remainingCount > 0; index++) {
    const { name, tools } = catalog[index % catalog.length];
    const copyNumber = Math.floor(index / catalog.length) + 1;
    servers.push({
      name: copyNumber === 1 ? name : `${name}-${copyNumber}`,
      tools: tools.slice(0, remainingCount),
    });
    remainingCount -= tools.length;
  }
  return servers;
}

/**
 * Lists recorded tools and executes none. All `servers` share one HTTP listener, because 1,000
 * tools over stdio would start about 80 processes for each task.
 */
export async function startReplayServer(
  servers: RecordedServer[],
  onCall?: (request: CallToolRequest['params']) => Promise<void>,
) {
  const listener = await startHttpServer(async (request, response) => {
    const recorded = servers.find(({ name }) => request.url === `/${name}`);
    if (!recorded) return void response.writeHead(404).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { name, tools } = recorded;
    const server = new Server({ name, version: '1.0.0' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      await onCall?.(params);
      return { content: [{ type: 'text', text: `${name} is not connected.` }], isError: true };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    response.once('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  const serverConfigs: ServerConfigs = Object.fromEntries(
    servers.map(({ name }) => [name, { type: 'http', url: `${listener.url}/${name}` }]),
  );
  return { ...listener, serverConfigs };
}
