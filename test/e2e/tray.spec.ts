import { once } from 'node:events';
import { expect, getWindow, test } from '../support/app.ts';

test.skip(process.platform === 'darwin', 'On macOS the app stays in the Dock instead.');

function saveDailyAutomation({ invoke }, enabled) {
  const trigger = { kind: 'interval', minutes: 1440 };
  return invoke('automations.save', {
    draft: { name: 'Job', enabled, options: {}, prompts: ['Work'], trigger },
  });
}

function closeWindow({ electron }) {
  return electron.evaluate(({ BrowserWindow }) => {
    // Deferred, so that this call returns before the app can exit.
    setImmediate(() => BrowserWindow.getAllWindows()[0].close());
  });
}

/** Electron cannot list trays, so this exposes the new one and its menu as `globalThis.tray`. */
async function closeToTray(app) {
  await app.electron.evaluate(({ Tray }) => {
    globalThis.tray = undefined;
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.tray = { icon: this, menu };
    };
  });
  await closeWindow(app);
  await expect.poll(() => app.electron.evaluate(() => globalThis.tray !== undefined)).toBe(true);
}

test('a click on the tray icon or on Open Satchel reopens the window and removes the icon', async ({
  app,
}) => {
  const { electron } = app;
  await saveDailyAutomation(app, true);
  const openActions = [
    () => void globalThis.tray.icon.emit('click'),
    () => void globalThis.tray.menu.items.find(({ label }) => label === 'Open Satchel').click(),
  ];
  for (const openAction of openActions) {
    await closeToTray(app);
    const [page] = await Promise.all([
      electron.waitForEvent('window'),
      electron.evaluate(openAction),
    ]);
    await expect(getWindow(page).composer).toBeVisible();
    expect(await electron.evaluate(() => globalThis.tray.icon.isDestroyed())).toBe(true);
  }
});

test("Quit in the tray's menu exits the app", async ({ app }) => {
  await saveDailyAutomation(app, true);
  await closeToTray(app);
  const exit = once(app.electron.process(), 'exit');
  await app.electron.evaluate(() => {
    setImmediate(() => globalThis.tray.menu.items.find(({ role }) => role === 'quit').click());
  });
  expect(await exit).toEqual([0, null]);
});

for (const [condition, enabled, stayInTray] of [
  ['no automation is enabled', false, true],
  ['the tray is disabled in Settings', true, false],
]) {
  test(`closing the window exits the app when ${condition}`, async ({ app }) => {
    await saveDailyAutomation(app, enabled);
    await app.invoke('settings.update', { stayInTray });
    const exit = once(app.electron.process(), 'exit');
    await closeWindow(app);
    expect(await exit).toEqual([0, null]);
  });
}
