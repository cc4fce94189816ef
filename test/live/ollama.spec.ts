import { expect, test } from '@playwright/test';
import { Ollama } from 'ollama';
import { listLoadedModels, unloadModel } from '../../src/main/models/ollama/model-management.ts';
import { createProvider } from '../../src/main/models/provider.ts';
import { expectConstrainedChoice } from '../support/constrained-choice.ts';
import { collectEvents, hello, never, captureError } from '../support/model-requests.ts';
import { startRealOllama, TINY_MODEL } from '../support/real-ollama.ts';
import { TEMPLATES } from '../support/tool-templates.ts';

let ollama;
let host;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  ollama = await startRealOllama({ model: TINY_MODEL });
  host = { id: 'ollama', name: 'Ollama', provider: 'ollama', url: ollama.url };
});

test.afterAll(() => ollama?.close());

test('Ollama loads with the requested context window, rejects a longer prompt, and unloads', async () => {
  const model = await createProvider(host).open(
    ollama.model,
    { window: 1024, maxTokens: 4 },
    never,
  );
  expect((await collectEvents(model)).at(-1).usage.promptTokens).toBeGreaterThan(0);
  expect(await listLoadedModels(host, never)).toMatchObject([
    { contextWindow: model.contextWindow },
  ]);

  const messages = [{ role: 'user', text: 'one more word '.repeat(model.contextWindow) }];
  expect(await captureError(collectEvents(model, { messages }))).toMatchObject({
    code: 'overflow',
  });
  const tools = [{ name: 't', description: '', parameters: { properties: { a: true } } }];
  expect(await captureError(collectEvents(model, { ...hello, tools }))).toMatchObject({
    code: 'schema-refused',
  });

  await unloadModel(host, ollama.model, never);
  await expect.poll(() => listLoadedModels(host, never)).toEqual([]);
});

test('Ollama streams JSON that follows a format with hundreds of branches', async () => {
  await expectConstrainedChoice(
    await createProvider(host).open(ollama.model, { window: 1024 }, never),
  );
});

test('a template counts as native only if Ollama renders its tools readably after a result', async () => {
  const client = new Ollama({ host: ollama.url });
  const model = 'satchel-template-test';
  const parameters = { type: 'object', properties: { city: { type: 'string' } } };
  const request = {
    model,
    tools: [{ type: 'function', function: { name: 'forecast', parameters } }],
    messages: [
      { role: 'user', content: 'Hello' },
      { role: 'tool', content: 'Rain' },
    ],
    _debug_render_only: true,
  };
  try {
    for (const { behavior, template } of TEMPLATES) {
      await client.create({ model, from: ollama.model, template });
      const prompt = (await client.chat(request))._debug_info.rendered_template;
      const isReadable = prompt.includes('forecast') && !prompt.includes('<nil>');
      const { nativeTools } = await createProvider(host).open(model, {}, never);
      expect(nativeTools, `${behavior}: ${prompt}`).toBe(isReadable);
    }
  } finally {
    await client.delete({ model });
  }
});

test('output that Ollama parses as a call and drops is detected, and other output is not', async () => {
  const client = new Ollama({ host: ollama.url });
  const name = 'satchel-dropped-call-test';
  const tools = [{ name: 'zzz', description: '', parameters: { type: 'object', properties: {} } }];
  const messages = [{ role: 'user', text: 'Describe the sea in two sentences.' }];

  /** Ollama treats the template text before a call as the call's opening tag. */
  async function getErrorWithTag(tag) {
    const template =
      '{{ if .Tools }}{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}' +
      `{{ if .ToolCalls }}${tag}{{ range .ToolCalls }}{{ json .Function }}{{ end }}{{ end }}` +
      '<|im_end|>\n{{ end }}<|im_start|>assistant\n';
    await client.create({ model: name, from: ollama.model, template });
    const model = await createProvider(host).open(name, { window: 1024 }, never);
    return captureError(collectEvents(model, { messages, tools }));
  }

  try {
    expect(await getErrorWithTag('sea')).toMatchObject({ code: 'bad-call' });
    expect(await getErrorWithTag('<tool_call>')).toBeUndefined();
  } finally {
    await client.delete({ model: name });
  }
});
