import { symlink } from 'node:fs/promises';
import path from 'node:path';
import { createProvider } from '../../src/main/models/provider.ts';
import { expect, test } from '../support/app.ts';
import { expectConstrainedChoice } from '../support/constrained-choice.ts';
import {
  captureError,
  collectEvents,
  hello,
  joinEventText,
  never,
} from '../support/model-requests.ts';
import { startLlamaServer, TOOL_TEMPLATE } from '../support/real-llama-server.ts';
import { startRealOllama, TINY_MODEL } from '../support/real-ollama.ts';

const CONTEXT_WINDOW = 2048;
const API_KEY = 'live-key';
/** Like Gemma 2's: it accepts only user and assistant messages, in alternation. */
const STRICT_TEMPLATE = `{% for message in messages %}
{%- if message.role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}
{%- if (message.role == 'user') != (loop.index0 % 2 == 0) %}{{ raise_exception('Conversation roles must alternate user/assistant/user/assistant/...') }}{% endif -%}
<|im_start|>{{ message.role }}
{{ message.content }}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;
const CLOCK = {
  name: 'clock',
  description: 'The time in a city.',
  parameters: {
    type: 'object',
    properties: { city: { enum: ['Oslo', 'Lima'] } },
    required: ['city'],
  },
};

let ggufPath;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  const ollama = await startRealOllama({ model: TINY_MODEL });
  ({ ggufPath } = ollama);
  await ollama.close();
});

for (const [templateName, template] of [
  ['the model’s own template', undefined],
  ['a template with tools', TOOL_TEMPLATE],
]) {
  test.describe(`llama-server with ${templateName}`, () => {
    let server;

    test.beforeAll(async () => {
      server = await startLlamaServer(ggufPath, {
        'ctx-size': CONTEXT_WINDOW,
        'api-key': API_KEY,
        'chat-template': template,
      });
    });

    test.afterAll(() => server?.close());

    const open = (parameters = {}, apiKey = API_KEY) =>
      createProvider({ ...server.host, apiKey }).open(
        'tiny',
        { maxTokens: 24, ...parameters },
        never,
      );

    test('reports its context window and usage, and accepts every parameter', async () => {
      const model = await open({
        keepTokens: 4,
        seed: 1,
        temperature: 0,
        topK: 5,
        topP: 0.9,
        minP: 0.05,
        typicalP: 0.9,
        repeatWindow: 16,
        repeatPenalty: 1.1,
        presencePenalty: 0.1,
        frequencyPenalty: 0.1,
        stop: ['THE END'],
        thinking: 'off',
      });
      expect(model.contextWindow).toBe(CONTEXT_WINDOW);
      expect(model.nativeTools).toBe(template !== undefined);
      const events = await collectEvents(model);
      expect(events.filter(({ type }) => type === 'sent')).toHaveLength(1);
      expect(joinEventText(events)).not.toBe('');
      expect(events.at(-1).usage.promptTokens).toBeGreaterThan(0);
      expect(events.at(-1).usage.completionMs).toBeGreaterThan(0);
    });

    test('streams JSON that follows a format with hundreds of branches', async () => {
      await expectConstrainedChoice(await open());
    });

    test('follows a format when the request also has tools', async () => {
      const format = {
        type: 'object',
        properties: { pick: { enum: ['oak', 'elm'] } },
        required: ['pick'],
        additionalProperties: false,
      };
      const events = await collectEvents(await open({ maxTokens: 80 }), {
        ...hello,
        format,
        tools: [CLOCK],
        temperature: 0,
      });
      expect(['oak', 'elm']).toContain(JSON.parse(joinEventText(events)).pick);
    });

    test('accepts replayed calls, and streams complete ones', async () => {
      test.skip(!template, 'The model’s own template has no tool calls.');
      const model = await open({ maxTokens: 60, temperature: 0 });
      const messages = ['Oslo', 'Lima'].flatMap((city) => [
        { role: 'user', text: `Time in ${city}?` },
        { role: 'assistant', text: '', calls: [{ id: city, name: 'clock', arguments: { city } }] },
        { role: 'tool', callId: city, name: 'clock', text: 'Noon' },
      ]);
      messages.push({ role: 'user', text: 'Time in Oslo?' });
      const events = await collectEvents(model, { messages, tools: [CLOCK] });
      // A model may answer with text instead, but any call must be complete.
      const calls = events.filter(({ type }) => type === 'call');
      expect(calls.length + joinEventText(events).length).toBeGreaterThan(0);
      for (const call of calls) {
        expect(call).toMatchObject({ name: 'clock', arguments: { city: expect.any(String) } });
      }
    });

    test('returns recognized errors for a long prompt and a wrong key', async () => {
      const messages = [{ role: 'user', text: 'one more word '.repeat(CONTEXT_WINDOW) }];
      const overflow = await captureError(collectEvents(await open(), { messages }));
      expect(overflow).toMatchObject({
        code: 'overflow',
        detail: expect.stringContaining('n_prompt_tokens'),
      });
      const rejection = await captureError(open({}, 'wrong').then((model) => collectEvents(model)));
      expect(rejection).toMatchObject({ code: 'unauthorized' });
    });

    test('is detected by the app, which chats with it once it has the key', async ({
      launch,
      ollama,
    }) => {
      ollama.removeModel(ollama.model.name);
      const app = await launch({ env: { SATCHEL_DETECT_HOSTS: server.url } });
      await expect(app.page.getByRole('button', { name: 'Model: tiny' })).toBeVisible();
      const [, { host }] = await app.invoke('models.list');
      expect(host.name).toBe('llama-server');
      await app.invoke('models.saveHost', { ...host, apiKey: API_KEY });
      await expect(app.page.getByRole('button', { name: 'Model: tiny' })).toBeVisible();

      await app.send('Say hello.');
      const getLastMessage = async () => {
        const [chat] = await app.invoke('chats.list');
        return chat && (await app.invoke('chats.open', { chatId: chat.id })).messages.at(-1);
      };
      await expect
        .poll(async () => (await getLastMessage())?.parts.length && (await getLastMessage()).role, {
          timeout: 180_000,
        })
        .toBe('assistant');
      expect((await getLastMessage()).problem).toBeUndefined();
    });
  });
}

test('a template without a system role that requires alternating roles gets adapted messages', async () => {
  using server = await startLlamaServer(ggufPath, { 'chat-template': STRICT_TEMPLATE });
  const model = await createProvider(server.host).open('tiny', { maxTokens: 8 }, never);
  const messages = [
    { role: 'system', text: 'Be brief.' },
    { role: 'user', text: 'A message whose reply was stopped.' },
    { role: 'user', text: 'Time in Oslo?' },
    { role: 'assistant', text: '', calls: [{ id: 'c1', name: 'clock', arguments: {} }] },
    { role: 'tool', callId: 'c1', name: 'clock', text: 'Noon' },
  ];
  const events = await collectEvents(model, { messages });
  expect(events.filter(({ type }) => type === 'sent').length).toBeGreaterThan(1);
  expect(joinEventText(events)).not.toBe('');
});

test('a router describes a model without loading it, and in full once it is loaded', async ({
  home,
}) => {
  await symlink(ggufPath, path.join(home, 'tiny.gguf'));
  using server = await startLlamaServer(undefined, {
    alias: undefined,
    'models-dir': home,
    'ctx-size': CONTEXT_WINDOW,
  });
  const provider = createProvider(server.host);
  const open = () => provider.open('tiny', { maxTokens: 2 }, never);
  await open();
  const unloaded = await open();
  expect(unloaded).toMatchObject({ contextWindow: CONTEXT_WINDOW, parameterCount: undefined });

  await collectEvents(unloaded);
  expect(await open()).toMatchObject({ nativeTools: false, parameterCount: expect.any(Number) });
});
