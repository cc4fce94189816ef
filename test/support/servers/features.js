// A server on the version 1 SDK, with one tool for each protocol feature or failure mode.
import { setTimeout as delay } from 'node:timers/promises';
import { completable } from '@modelcontextprotocol/sdk/server/completable.js';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { UrlElicitationRequiredError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const PAGE = {
  mode: 'url',
  elicitationId: 'page',
  message: 'Connect your account.',
  url: 'https://example.com/connect',
};

const createTextResult = (text) => ({ content: [{ type: 'text', text: String(text) }] });
const createCompleter = (words) => (prefix) =>
  words.filter((word) => word.startsWith(prefix ?? ''));

export function createFeatureServer() {
  const mcp = new McpServer(
    { name: 'features', version: '1.0.0' },
    { instructions: 'Measure twice, cut once.', capabilities: { logging: {} } },
  );
  const registerTool = (name, description, inputSchema, run) =>
    mcp.registerTool(name, { description, inputSchema }, run);

  registerTool('echo', 'Repeat a text.', { text: z.string() }, ({ text }) =>
    createTextResult(text),
  );
  registerTool('add', 'Add two numbers.', { a: z.number(), b: z.number() }, ({ a, b }) =>
    createTextResult(a + b),
  );
  registerTool('fail', 'Report an error.', {}, () => ({
    ...createTextResult('The saw is blunt.'),
    isError: true,
  }));
  registerTool('big', 'Give a long text.', { bytes: z.number() }, ({ bytes }) =>
    createTextResult('x'.repeat(bytes)),
  );
  registerTool('picture', 'Give a picture.', {}, () => ({
    content: [{ type: 'image', mimeType: 'image/png', data: PIXEL }],
  }));
  registerTool('crash', 'Exit in the middle of a call.', {}, () => {
    console.error('The bench collapsed.');
    process.exit(3);
  });
  registerTool('hang', 'Never answer.', {}, (_, { signal }) => {
    signal.addEventListener('abort', () => console.error('The wait was cancelled.'));
    return new Promise(() => {});
  });
  registerTool(
    'slow',
    'Work in steps and report progress.',
    { steps: z.number().default(5), stepMs: z.number().default(200) },
    async ({ steps, stepMs }, { _meta, sendNotification, signal }) => {
      for (let step = 1; step <= steps; step++) {
        const params = {
          progressToken: _meta?.progressToken,
          progress: step,
          total: steps,
          message: `Step ${step}`,
        };
        if (params.progressToken !== undefined)
          await sendNotification({ method: 'notifications/progress', params });
        await delay(stepMs, undefined, { signal });
      }
      return createTextResult(`Finished ${steps} steps.`);
    },
  );
  registerTool('ask_name', 'Ask the user for a name.', {}, async () => {
    const { action, content } = await mcp.server.elicitInput({
      message: 'Who is this for?',
      requestedSchema: {
        type: 'object',
        properties: {
          name: { type: 'string', title: 'Name' },
          wood: { type: 'string', title: 'Wood', enum: ['oak', 'ash'], default: 'oak' },
        },
        required: ['name'],
      },
    });
    return createTextResult(
      action === 'accept' ? [content.wood, content.name].join(' for ') : action,
    );
  });
  registerTool(
    'open_page',
    'Send the user to a web page.',
    { url: z.string().default(PAGE.url) },
    async ({ url }) => createTextResult((await mcp.server.elicitInput({ ...PAGE, url })).action),
  );
  registerTool('needs_page', 'Refuse until a web page was visited.', {}, () => {
    throw new UrlElicitationRequiredError([PAGE]);
  });
  registerTool(
    'ask_model',
    "Put a question to the host's model.",
    { question: z.string(), isRelated: z.boolean().default(false) },
    async ({ question, isRelated }, { requestId }) => {
      const messages = [{ role: 'user', content: { type: 'text', text: question } }];
      const reply = await mcp.server.createMessage(
        { messages, maxTokens: 50 },
        isRelated ? { relatedRequestId: requestId } : {},
      );
      return createTextResult(`${reply.model} said: ${reply.content.text}`);
    },
  );
  registerTool('grow', 'Gain a tool.', {}, async () => {
    registerTool('grown', 'A tool that came later.', {}, () => createTextResult('Here.'));
    await mcp.sendLoggingMessage({ level: 'info', data: 'Grew a tool.' });
    return createTextResult('Grown.');
  });

  mcp.registerPrompt(
    'plan',
    {
      description: 'Plan a piece of furniture.',
      argsSchema: {
        piece: completable(
          z.string().describe('What to build'),
          createCompleter(['shelf', 'stool', 'table']),
        ),
        wood: z.string().optional(),
      },
    },
    ({ piece, wood = 'pine' }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Plan a ${piece} in ${wood}.` } }],
    }),
  );
  mcp.registerResource(
    'rules',
    'features://rules',
    { description: 'The safety rules.' },
    (uri) => ({
      contents: [{ uri: uri.href, text: 'Wear goggles.' }],
    }),
  );
  mcp.registerResource(
    'wood',
    new ResourceTemplate('features://wood/{kind}', {
      list: undefined,
      complete: { kind: createCompleter(['ash', 'oak']) },
    }),
    { description: 'Notes on a kind of wood.' },
    (uri, { kind }) => ({ contents: [{ uri: uri.href, text: `Notes on ${String(kind)}.` }] }),
  );
  return mcp;
}

if (process.argv[1] === import.meta.filename) {
  await createFeatureServer().connect(new StdioServerTransport());
}
