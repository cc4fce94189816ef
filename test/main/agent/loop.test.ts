import { expect, test } from 'vitest';
import { createGate } from '../../support/fake-host.ts';
import {
  callTool,
  createTool,
  getAllowedNames,
  getCalls,
  getLastMessage,
  getPromptText,
  getToolNames,
  SMALL_MODEL,
  startChat,
  writeStep,
} from './fixture.ts';

test('with few tools a reply is plain native requests, and its events add up to its parts', async () => {
  const add = createTool('add', { a: 'number', b: 'number' }, ({ a, b }) => String(a + b));
  const { ollama, ask } = await startChat({ tools: [add] });
  ollama.reply({ thinking: 'A sum.', ...callTool('add', { a: 4, b: 5 }) }, 'It is 9.');

  const reply = await ask('4 + 5?');

  expect(reply).toMatchObject({ status: 'done', answer: 'It is 9.', displayed: reply.parts });
  expect(reply.parts.map(({ type }) => type)).toEqual(['thinking', 'call', 'text']);
  expect(ollama.requests.map(getToolNames)).toEqual([['add'], ['add']]);
  expect(ollama.requests[0].messages.slice(1)).toEqual([{ role: 'user', content: '4 + 5?' }]);
  expect(ollama.requests[1].messages.at(-1)).toMatchObject({ role: 'tool', content: '9' });
  expect(reply.traces.map(({ sent }) => sent.messages.length)).toEqual([2, 4]);
});

test('every call of a step is approved and run in order, whichever is denied or fails', async () => {
  const broken = createTool('broken', {}, () => Promise.reject(new Error('The saw is blunt.')));
  const tools = [
    createTool('first', {}, 'one'),
    createTool('secret'),
    broken,
    createTool('last', {}, 'four'),
  ];
  const { ollama, ask } = await startChat({ tools });
  ollama.reply({
    calls: tools.map(({ definition }) => ({ name: definition.name, arguments: {} })),
  });

  const reply = await ask('Go', {
    approve: async ({ definition }) => ({
      allowed: definition.name !== 'secret',
      reason: 'Private',
    }),
  });

  expect(getCalls(reply).map(({ state }) => state)).toEqual(['done', 'denied', 'done', 'done']);
  expect(tools[1].received).toEqual([]);
  expect(ollama.requests[1].messages.slice(3).map(({ content }) => content)).toEqual([
    'one',
    expect.stringContaining('Private'),
    'The saw is blunt.',
    'four',
  ]);
});

test('tools of one name on two servers stay apart', async () => {
  const [home, work] = ['home', 'work'].map((server) =>
    createTool('notes', {}, server, { server }),
  );
  const { ollama, ask } = await startChat({ tools: [home, work, createTool('clock')] });
  ollama.reply(callTool('work_notes'), callTool('notes'));

  const reply = await ask('Notes?');

  expect(getToolNames(ollama.requests[0])).toEqual(['home_notes', 'work_notes', 'clock']);
  expect([home.received, work.received]).toEqual([[], [{}]]);
  expect(getCalls(reply)[1]).toMatchObject({ state: 'invalid', tool: { serverId: '' } });
});

test.each([
  ['stop', 'stopped', 2],
  ['wrap-up', 'done', 2],
  ['continue', 'done', 3],
])('at the step limit, %s ends as %s after %i calls', async (choice, status, count) => {
  const { ollama, ask } = await startChat({ tools: [createTool('page', { n: 'integer' })] });
  let n = 0;
  ollama.otherwise(({ tools }) => (tools && n < 3 ? callTool('page', { n: n++ }) : 'That is all.'));
  const asked = [];

  const reply = await ask('Read', {
    stepLimit: 2,
    atLimit: async (...why) => asked.push(why) && choice,
  });

  expect(asked).toEqual([['steps', 2]]);
  expect([reply.status, getCalls(reply).length]).toEqual([status, count]);
});

test('the same call for ever is stopped with a choice, but polling that changes is not', async () => {
  let percent = 0;
  const tools = [createTool('same'), createTool('poll', {}, () => `${(percent += 20)}%`)];
  const { ollama, ask } = await startChat({ tools });
  ollama.otherwise(() => callTool(percent < 100 ? 'poll' : 'same'));
  const asked = [];

  const reply = await ask('Wait', { atLimit: async (...why) => asked.push(why) && 'stop' });

  expect(asked).toEqual([['repeating', 8]]);
  expect(reply.status).toBe('stopped');
});

test('Stop does not wait for a tool that ignores it, and leaves no call open', async () => {
  const stop = new AbortController();
  const unresponsive = createTool('unresponsive', {}, (_args, { onProgress }) => {
    onProgress({ done: 1 });
    stop.abort();
    return createGate();
  });
  const { ollama, ask } = await startChat({ tools: [unresponsive, createTool('next')] });
  ollama.reply({ calls: [...callTool('unresponsive').calls, ...callTool('next').calls] });

  const reply = await ask('Go', { signal: stop.signal });

  expect(reply.status).toBe('stopped');
  expect(getCalls(reply).map(({ state }) => state)).toEqual(['stopped', 'stopped']);
});

test('a host that dies keeps what was written, and resuming repeats no call', async () => {
  const post = createTool('post');
  const { ollama, ask } = await startChat({ tools: [post] });
  ollama.reply(callTool('post'), { text: 'It was ', end: 'die' }, 'sent.');

  const failed = await ask('Post it');
  const resumed = await ask('Post it', { parts: failed.parts });

  expect(failed).toMatchObject({ status: 'failed', problem: { remedy: 'retry' } });
  expect(resumed).toMatchObject({ status: 'done', answer: 'It was sent.' });
  expect(post.received).toHaveLength(1);
  expect(getPromptText(ollama.requests[2])).toMatch(/It was \nContinue/);
});

test('a reply that hits its token limit says so', async () => {
  const { ollama, ask } = await startChat();
  ollama.reply({ text: 'Once upon', end: 'length' });

  expect(await ask('A story')).toMatchObject({ status: 'length', answer: 'Once upon' });
});

test('thinking is sent back with its call during the turn, and not after it', async () => {
  const { ollama, ask } = await startChat({ tools: [createTool('clock')] });
  ollama.reply({ thinking: 'I need the time.', ...callTool('clock') }, 'Noon.');

  await ask('Time?');
  await ask('Thanks');

  expect(ollama.requests.map(({ messages }) => messages[2]?.thinking)).toEqual([
    undefined,
    'I need the time.',
    undefined,
  ]);
});

test('of identical calls in one response, one runs and the model is told', async () => {
  const ring = createTool('ring', { times: 'integer' });
  const { ollama, ask } = await startChat({ tools: [ring] });
  ollama.reply({ calls: [1, 1, 1, 2, 1].map((times) => ({ name: 'ring', arguments: { times } })) });

  await ask('Ring');

  expect(ring.received).toEqual([{ times: 1 }, { times: 2 }]);
  expect(getLastMessage(ollama.requests[1])).toContain('repeats an earlier call');
});

test.each([
  ['native', {}, callTool, getToolNames],
  ['constrained', SMALL_MODEL, writeStep, getAllowedNames],
])(
  'tools that a call adds are available in the next %s step',
  async (_kind, model, write, list) => {
    const tools = [createTool('log_in', {}, () => tools.push(createTool('balance')) && 'Welcome')];
    const { ollama, ask } = await startChat({ tools, model });
    ollama.reply(write('log_in'));

    await ask('My balance?');

    expect(list(ollama.requests[0])).not.toContain('balance');
    expect(list(ollama.requests[1])).toContain('balance');
  },
);

test('after Stop during an approval, the model learns that the call did not run', async () => {
  const controller = new AbortController();
  const { ollama, ask } = await startChat({ tools: [createTool('post')] });
  ollama.reply(callTool('post'));
  const stopped = await ask('Post it', {
    signal: controller.signal,
    async approve() {
      controller.abort();
      throw controller.signal.reason;
    },
  });

  await ask('Post it', { parts: stopped.parts });

  expect(getLastMessage(ollama.requests[1])).toContain('before this call ran');
});
