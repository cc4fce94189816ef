// A server with similar tools. Its argument is the tool count.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const mcp = new McpServer({ name: 'storeroom', version: '1.0.0' });
for (let drawer = 1; drawer <= Number(process.argv[2]); drawer++) {
  mcp.registerTool(
    `open_drawer_${drawer}`,
    {
      description: `Open drawer ${drawer} of the storeroom and list what lies in it.`,
      inputSchema: { reason: z.string().optional().describe('Why it is being opened') },
    },
    () => ({ content: [{ type: 'text', text: `Drawer ${drawer} is empty.` }] }),
  );
}
await mcp.connect(new StdioServerTransport());
