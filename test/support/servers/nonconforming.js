// A server without an SDK. Its flags select which protocol rules it violates.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const hasFlag = (flag) => process.argv.includes(flag);
const createTool = (name, rest) => ({
  name,
  description: name,
  inputSchema: { type: 'object' },
  ...rest,
});
const createTextResult = (text) => ({ content: [{ type: 'text', text }] });
const blockThread = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

if (process.env.STARTS_FILE) appendFileSync(process.env.STARTS_FILE, `${process.pid}\n`);
if (hasFlag('--ignore-sigterm')) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}
if (hasFlag('--detaching')) {
  const child = spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore' });
  appendFileSync(process.env.STARTS_FILE, `${child.pid}\n`);
  child.unref();
}
if (hasFlag('--noisy')) {
  console.log('Welcome!\n{"not":"mcp"}');
  console.error(`${'chatter '.repeat(100)}\n`.repeat(4000));
}

const PAGES = {
  first: {
    tools: [createTool('run'), createTool('env'), createTool('exit')],
    nextCursor: 'second',
  },
  second: {
    tools: [
      createTool('bare', { description: null, inputSchema: undefined }),
      createTool('odd', { outputSchema: { type: 'array', items: { $ref: '#/nowhere' } } }),
      createTool('broken', { inputSchema: 'none' }),
      createTool('run'),
      { description: 'nameless' },
    ],
    nextCursor: 'second',
  },
};

const TOOLS = {
  run({ blockMs = 0 }) {
    blockThread(blockMs);
    return createTextResult('ran');
  },
  env() {
    console.error(`My key is ${process.env.SERVICE_KEY}`);
    return createTextResult(JSON.stringify(process.env));
  },
  exit() {
    console.error(`Giving up on ${process.env.SERVICE_KEY}`);
    process.exit(1);
  },
  bare: () => ({ structuredContent: { depth: 3 } }),
  odd: () => ({ content: [{ type: 'hologram' }, { type: 'text', text: 'kept' }] }),
};

const METHODS = {
  initialize: () => ({
    protocolVersion: '2024-11-05',
    capabilities: { tools: {}, prompts: {} },
    serverInfo: { name: 'nonconforming', version: '0' },
  }),
  'tools/list': ({ cursor = 'first' }) => PAGES[cursor],
  'prompts/list': () => ({ prompts: 'none' }),
  'tools/call': ({ name, arguments: args }) => TOOLS[name](args),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) continue;
  // Some real servers exit on an unknown method.
  if (!METHODS[method]) process.exit(9);
  if (hasFlag('--noisy')) process.stdout.write('working... ');
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method](params) }));
}
