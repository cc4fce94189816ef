import { expect, test } from '../support/app.ts';

test('the palette lists and runs the available commands', async ({ app }) => {
  const { page } = app;
  await page.keyboard.press('ControlOrMeta+K');
  const palette = page.getByRole('combobox', { name: 'Command, chat or server' });
  await expect(palette).toBeFocused();
  await expect(page.getByRole('option', { name: 'Delete this chat' })).toBeHidden();
  await app.checkScreen('palette');
  await palette.fill('search');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('searchbox', { name: 'Search chats' })).toBeFocused();
});

test('a dialog blocks the commands that would act behind it', async ({ app }) => {
  const { page } = app;
  await page.keyboard.press('ControlOrMeta+/');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
  await app.checkScreen('shortcuts');
  await page.keyboard.press('ControlOrMeta+1');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('heading', { name: 'New chat' })).toBeVisible();
});

test('settings open from the native menu and persist across a restart', async ({
  launch,
  ollama,
}) => {
  const app = await launch();
  const { page } = app;
  const getSetting = async (name) => (await app.invoke('settings.get'))[name];
  await expect
    .poll(() => app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu() !== null))
    .toBe(true);
  await app.electron.evaluate(({ Menu }) => {
    Menu.getApplicationMenu().getMenuItemById('go.settings').click();
  });
  await page.getByRole('switch', { name: 'Show speed figures' }).click();
  await page.getByRole('textbox', { name: 'Step limit' }).fill('0');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('From 1 to 200.');
  await page.getByRole('textbox', { name: 'Step limit' }).fill('30');
  await page.keyboard.press('Enter');
  await page.getByRole('textbox', { name: 'Registry address' }).fill(` ${ollama.url} `);
  await page.keyboard.press('Tab');
  await page.keyboard.press('ControlOrMeta+B');
  await expect(page.getByText(/keyring/)).toBeVisible();
  await app.checkScreen('settings');
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('Dark');
  await page.keyboard.press('ControlOrMeta+=');
  await expect.poll(() => getSetting('zoom')).toBe(1.1);
  await app.electron.close();

  const restarted = await launch();
  await expect(restarted.page.getByRole('button', { name: 'Show the sidebar' })).toBeVisible();
  expect(await restarted.invoke('settings.get')).toMatchObject({
    theme: 'dark',
    zoom: 1.1,
    stepLimit: 30,
    registryUrl: ollama.url,
    showSpeed: false,
  });
});
