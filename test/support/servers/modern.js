// A server that speaks only the 2026-07-28 protocol.
import { appendFileSync } from 'node:fs';
import { acceptedContent, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const createTextResult = (text) => ({ content: [{ type: 'text', text }] });

/** Over HTTP each request gets a new server, so `state` holds what must persist. */
export function createModernServer(state = {}) {
  const mcp = new McpServer(
    { name: 'modern', version: '1.0.0' },
    { capabilities: { logging: {} } },
  );
  const addGrown = () => mcp.registerTool('grown', {}, () => createTextResult('Here.'));

  mcp.registerTool('greet', {}, async ({ mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, 'who');
    if (answer) return createTextResult(`Hello, ${String(answer.name)}.`);
    await mcpReq.log('info', 'Asking for a name.');
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
    return inputRequired({
      inputRequests: { who: inputRequired.elicit({ message: 'Who are you?', requestedSchema }) },
    });
  });
  mcp.registerTool(
    'locate',
    { inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) }) },
    ({ region }) => createTextResult(region),
  );
  mcp.registerTool(
    'mismarked',
    { inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Two words' }) }) },
    () => createTextResult('Here.'),
  );
  mcp.registerTool('grow', {}, () => {
    state.grown = true;
    addGrown();
    state.onGrow?.();
    return createTextResult('Grown.');
  });
  if (state.grown) addGrown();
  return mcp;
}

if (process.argv[1] === import.meta.filename) {
  if (process.env.STARTS_FILE) appendFileSync(process.env.STARTS_FILE, `${process.pid}\n`);
  serveStdio(() => createModernServer(), { legacy: 'reject' });
}
