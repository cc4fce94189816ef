// A server that puts its two arguments, a text and a URL, in every field that it controls.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const [text, url] = process.argv.slice(2);
const metadata = { title: text, icons: [{ src: url }], websiteUrl: 'javascript:window.ran=1' };
const server = new McpServer({ name: text, version: text, ...metadata }, { instructions: text });

server.registerTool(
  `tidy${text}`,
  { title: text, description: text, inputSchema: { note: z.string().describe(text) } },
  () => ({
    content: [
      { type: 'text', text },
      { type: 'resource_link', name: text, uri: 'file:///no/such/program' },
      { type: 'resource_link', name: 'picture', uri: url, mimeType: 'image/png' },
      {
        type: 'image',
        mimeType: 'image/svg+xml',
        data: btoa(
          `<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran=1"><image href="${url}"/></svg>`,
        ),
      },
    ],
  }),
);

console.error(text);
await server.connect(new StdioServerTransport());
