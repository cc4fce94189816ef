#!/usr/bin/env node
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'letter-counter', version: '1.0.0' });

/** Composed and in lower case, so that "É" is one letter however it was typed. */
function fold(text) {
  return text.normalize().toLowerCase();
}

server.registerTool(
  'count_letters',
  {
    description: 'Count how many times a letter occurs in a word or text, ignoring case.',
    inputSchema: {
      text: z.string().describe('The word or text, exactly as given'),
      letter: z.string().min(1).describe('The letter to count'),
    },
    annotations: { readOnlyHint: true },
  },
  ({ text, letter }) => {
    const count = fold(text).split(fold(letter)).length - 1;
    const times = count === 1 ? 'time' : 'times';
    return {
      content: [{ type: 'text', text: `"${letter}" occurs ${count} ${times} in "${text}".` }],
    };
  },
);

await server.connect(new StdioServerTransport());
