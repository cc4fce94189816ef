import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { setStartAtLogin } from '../../../src/main/desktop/os/login-item.ts';
import { buildMenuTemplate } from '../../../src/main/desktop/window/menu.ts';
import { parseOpenedItems } from '../../../src/main/desktop/os/opened-items.ts';
import { lockDownSession } from '../../../src/main/desktop/window/session-security.ts';
import { registerWithWindowsShell } from '../../../src/main/desktop/os/windows-shell.ts';
import { createTemporaryDirectory } from '../../support/server-manager-fixture.ts';

function createPackagedApp(directory?) {
  return {
    isPackaged: true,
    getPath: () => directory,
    setLoginItemSettings: vi.fn(),
    setAppUserModelId: vi.fn(),
    setAsDefaultProtocolClient: vi.fn(),
  };
}

test.each([
  ['linux', '/srv', 'tides.mcpb', { path: '/srv/tides.mcpb' }],
  ['linux', '/work', 'file:///my%20files/tides.mcpb', { path: '/my files/tides.mcpb' }],
  ['win32', 'C:\\work', 'D:\\my files\\Tides.MCPB', { path: 'D:\\my files\\Tides.MCPB' }],
  ['win32', 'C:\\work', 'tides.mcpb', { path: 'C:\\work\\tides.mcpb' }],
  ['win32', 'C:\\', 'satchel://add-server/?server=a', { text: 'satchel://add-server/?server=a' }],
])('on %s in %s, the argument %s is opened', (platform, cwd, argument, item) => {
  expect(parseOpenedItems(['satchel', '--log=a.mcpb', '--', argument], cwd, platform)).toEqual([
    item,
  ]);
});

test.each([
  ['darwin', 'appMenu', 'close'],
  ['win32', 'File', 'quit'],
  ['linux', 'File', 'quit'],
])('on %s the menu starts with %s, and File ends with %s', (platform, first, last) => {
  const menus = buildMenuTemplate(() => {}, platform, true);
  expect(menus[0].label ?? menus[0].role).toBe(first);
  expect(menus.find(({ label }) => label === 'File').submenu.at(-1).role).toBe(last);
  // Without this menu, macOS has no Copy or Paste keys.
  expect(menus).toContainEqual({ role: 'editMenu' });
  expect(JSON.stringify(menus)).not.toContain('toggleDevTools');
});

test.each(['darwin', 'win32'])('on %s the system keeps the login item', async (platform) => {
  const app = createPackagedApp();
  await setStartAtLogin(true, app, { platform });
  expect(app.setLoginItemSettings).toHaveBeenCalledWith({ openAtLogin: true, args: [] });
});

test('an unpackaged app on macOS adds no login item', async () => {
  const app = { ...createPackagedApp(), isPackaged: false, getAppPath: () => '/src/satchel' };
  await setStartAtLogin(true, app, { platform: 'darwin' });
  expect(app.setLoginItemSettings.mock.calls).toMatchObject([[{ openAtLogin: false }]]);
});

test('on Linux the login item is a file, which names an AppImage and not its mount', async () => {
  const directory = createTemporaryDirectory();
  const file = path.join(directory, 'autostart', 'satchel.desktop');
  const env = { APPIMAGE: '/my apps/$100%.AppImage' };
  const linux = { platform: 'linux', env, execPath: '/mount/satchel' };
  await setStartAtLogin(true, createPackagedApp(directory), linux);
  expect(readFileSync(file, 'utf8')).toContain(String.raw`Exec="/my apps/\\$100%%.AppImage"`);
  await setStartAtLogin(false, createPackagedApp(directory), linux);
  expect(existsSync(file)).toBe(false);
});

test("only on Windows does the app take the installer's id, scheme and directory", () => {
  const { appId, protocols } = parse(readFileSync('electron-builder.yml', 'utf8'));
  const app = createPackagedApp();
  const currentProcess = { execPath: 'C:\\apps\\Satchel.exe', chdir: vi.fn() };
  for (const platform of ['darwin', 'linux', 'win32'])
    registerWithWindowsShell(app, { ...currentProcess, platform });
  expect(app.setAppUserModelId.mock.calls).toEqual([[appId]]);
  expect(app.setAsDefaultProtocolClient.mock.calls).toEqual([
    [protocols[0].schemes[0], currentProcess.execPath, ['--']],
  ]);
  expect(currentProcess.chdir.mock.calls).toEqual([['C:\\apps']]);
});

test.each([
  ['darwin', true],
  ['win32', false],
  ['linux', false],
])('on %s the spell checker stays on: %s', (platform, expected) => {
  let isEnabled = true;
  const session = {
    setPermissionRequestHandler() {},
    setPermissionCheckHandler() {},
    setSpellCheckerLanguages() {},
    setSpellCheckerEnabled: (value) => (isEnabled = value),
    webRequest: { onBeforeRequest() {} },
  };
  lockDownSession(session, platform, undefined);
  expect(isEnabled).toBe(expected);
});
