import { getPlainText } from '../../src/shared/parts.ts';
import { test as base, expect } from '../support/app.ts';
import { startRealOllama, TINY_MODEL } from '../support/real-ollama.ts';
import { getTranscript } from '../support/transcript.ts';

const MAX_TOKENS = 12;

const test = base.extend({
  ollama: async ({}, use) => {
    const ollama = await startRealOllama({ model: TINY_MODEL });
    await use(ollama);
    await ollama.close();
  },
});

test('Continue extends a reply that reached the token limit', async ({ app, ollama }) => {
  await app.invoke('settings.update', { builtinTools: false });
  const { chatId } = await app.invoke('runs.start', {
    options: {
      model: { hostId: 'ollama', name: ollama.model },
      parameters: { window: 1024, maxTokens: MAX_TOKENS },
    },
    parts: [{ type: 'text', text: 'Describe the sea in five long paragraphs.' }],
  });
  const getMessages = async () => (await app.invoke('chats.open', { chatId })).messages;
  const getReply = async () => (await getMessages()).at(-1);
  await expect.poll(async () => (await getReply()).status).not.toBe('streaming');
  const truncated = await getReply();
  expect(truncated.status).toBe('length');

  await app.page
    .getByRole('button', { name: /^Describe the sea/ })
    .first()
    .click();
  await getTranscript(app).getButton('Continue').click();
  await expect
    .poll(async () => (await getReply()).stats?.replyTokens)
    .toBeGreaterThan(truncated.stats.replyTokens);

  const continued = await getReply();
  expect(await getMessages()).toHaveLength(2);
  expect(continued).toMatchObject({ id: truncated.id, model: truncated.model });
  expect(continued.problem).toBeUndefined();
  // The new text is not checked, because a model this small may start its answer again.
  const [before, after] = [truncated, continued].map(({ parts }) => getPlainText(parts));
  expect(after.slice(0, before.length)).toBe(before);
  expect(after.length).toBeGreaterThan(before.length);
});
