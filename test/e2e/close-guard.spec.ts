import { expect, test } from '../support/app.ts';

test('quitting with unsaved form input asks for confirmation', async ({ app }) => {
  const { electron, page, invoke } = app;
  await page.getByRole('button', { name: 'Models', exact: true }).click();
  await page.getByRole('button', { name: 'Add a host', exact: true }).click();
  await page.getByLabel('API key').fill('k1');
  // IPC calls are handled in order, so main has the page's report after this one.
  await invoke('settings.get');
  const quitWithResponse = (response) =>
    electron.evaluate(
      ({ app: electronApp, dialog }, buttonIndex) =>
        new Promise((resolve) => {
          dialog.showMessageBox = (_window, { message }) => {
            resolve(message);
            return new Promise((respond) => setTimeout(respond, 0, { response: buttonIndex }));
          };
          electronApp.quit();
        }),
      response,
    );

  expect(await quitWithResponse(0)).toBe('Discard your changes?');
  await expect(page.getByLabel('API key')).toHaveValue('k1');
  await Promise.all([electron.waitForEvent('close'), quitWithResponse(1)]);
});
