import { expect, test } from '../support/app.ts';
import { createGate } from '../support/fake-host.ts';
import { getTranscript } from '../support/transcript.ts';

const getLastText = (request) => request.messages.at(-1).content;

test('typing warms up the model without sending the text', async ({ app, ollama }) => {
  const { page, composer } = app;
  await expect(composer).toBeFocused();
  await page.keyboard.type('First line');
  await expect(page.getByRole('button', { name: /^Context/ })).toBeVisible();
  await page.keyboard.press('Shift+Enter');
  await expect.poll(() => ollama.warmUps.length).toBe(1);
  expect(JSON.stringify(ollama.warmUps)).not.toContain('First');
});

test('Enter does not send during input method composition', async ({ app }) => {
  const { page, composer } = app;
  await composer.fill('First line\n');
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'に', selectionStart: 1, selectionEnd: 1 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter' });
  await input.send('Input.insertText', { text: '日本' });
  await expect(composer).toHaveValue('First line\n日本');
});

test('messages are queued during a reply, and can be removed', async ({ app, ollama }) => {
  const { page } = app;
  const queue = page.getByRole('list', { name: 'Queued messages' });
  const writing = createGate();
  ollama.reply({ text: 'Working on it.', hold: writing }, 'Second answer.');
  await app.send('First');
  await expect(page.getByText('Working on it.')).toBeVisible();
  await app.send('Never mind');
  await app.send('And then?');
  await expect(queue.getByRole('listitem')).toHaveCount(2);
  await app.checkScreen('composer-queue');
  await queue.getByRole('button', { name: 'Remove' }).first().click();
  await expect(queue).not.toContainText('Never mind');
  writing.open();
  await expect(page.getByText('Second answer.')).toBeVisible();
  expect(ollama.requests.map(getLastText)).toEqual(['First', 'And then?']);
});

test('Stop moves queued messages back into the draft', async ({ app, ollama }) => {
  const { page, composer } = app;
  ollama.reply({ text: 'Taking my time.', hold: createGate() });
  await app.send('Third');
  await expect(page.getByText('Taking my time.')).toBeVisible();
  await app.send('Queued thought');
  await composer.fill('Half a thought');
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(composer).toHaveValue('Queued thought\n\nHalf a thought');
});

test('each chat restores its draft, including text typed just before quitting', async ({
  launch,
}) => {
  const app = await launch();
  const { page, composer } = app;
  const { waitForReply } = getTranscript(app);
  await app.send('First line');
  await waitForReply();
  await composer.fill('Half a thought');
  await page.keyboard.press('ControlOrMeta+N');
  await expect(composer).toHaveValue('');
  const list = { name: 'list.txt', mimeType: 'text/plain', buffer: Buffer.from('milk') };
  await page.locator('input[type=file][multiple]').setInputFiles(list);
  await expect(page.getByText('4 characters')).toBeVisible();
  await composer.fill('For a new chat');
  await app.electron.close();
  const restarted = await launch();
  await expect(restarted.composer).toHaveValue('For a new chat');
  await expect(restarted.page.getByRole('list', { name: 'Attachments' })).toContainText('list.txt');
  await restarted.page.getByRole('navigation').getByText('First line').click();
  await expect(restarted.composer).toHaveValue('Half a thought');
});

test('an example asks before it replaces a typed draft', async ({ app }) => {
  const { page, composer } = app;
  const example = page.getByRole('main').getByRole('listitem').getByRole('button');
  await composer.fill('My own question');
  await example.first().click();
  await expect(page.getByRole('dialog', { name: 'Discard your changes?' })).toBeVisible();
  await app.checkScreen('discard-confirmation');
  await page.getByRole('button', { name: 'Keep editing' }).click();
  await expect(composer).toHaveValue('My own question');
  await example.first().click();
  await page.getByRole('button', { name: 'Discard', exact: true }).click();
  await expect(composer).not.toHaveValue('My own question');
  await expect(composer).toBeFocused();
  const firstExample = await composer.inputValue();
  await example.last().click();
  await expect(composer).not.toHaveValue(firstExample);
});
