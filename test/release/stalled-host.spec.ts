import { expect, test } from '../support/app.ts';
import { listen } from '../support/remote-servers.ts';
import { createGate } from '../support/fake-host.ts';
import { getTranscript } from '../support/transcript.ts';

test('a host that accepts connections and never answers is named, and Settings still opens', async ({
  launch,
}) => {
  const stalledHost = await listen(() => {});
  await using _stalledHost = { [Symbol.asyncDispose]: stalledHost.close };
  const { page } = await launch({ ollamaUrl: stalledHost.url });
  await expect(page.getByText(`did not answer in time at ${stalledHost.url}`)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+,');
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible();
});

test('a reply that stalls is stopped with its text kept, and continues', async ({
  app,
  ollama,
}) => {
  const { reply, getButton } = getTranscript(app);
  ollama.reply({ text: 'So far,', hold: createGate() }, ' so good.');
  await app.send('How is it going?');
  await expect(reply).toContainText('So far,');
  await app.page.keyboard.press('ControlOrMeta+.');
  await expect.poll(() => ollama.log.some(({ aborted }) => aborted)).toBe(true);
  await getButton('Continue').click();
  await expect(reply).toContainText(/So far,\s*so good\./);
});
