import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { app as electronApp, type App } from 'electron';
import type { Services } from '../services.ts';

/** A macOS login item takes no arguments, so an unpackaged app would start a bare Electron. */
export function canStartAtLogin(app: App, platform: NodeJS.Platform): boolean {
  return app.isPackaged || platform !== 'darwin';
}

/** Adds or removes the login item whenever the `startAtLogin` setting changes. */
export function syncLoginItem(
  { store, events }: Services,
  onUnexpectedError: (error: unknown) => void,
): void {
  let { startAtLogin } = store.settings.get();
  events.on('settings.changed', (settings) => {
    if (settings.startAtLogin === startAtLogin) return;
    startAtLogin = settings.startAtLogin;
    setStartAtLogin(startAtLogin, electronApp, process).catch(onUnexpectedError);
  });
}

export async function setStartAtLogin(
  isEnabled: boolean,
  app: App,
  { platform, env, execPath }: NodeJS.Process,
): Promise<void> {
  const args = app.isPackaged ? [] : [app.getAppPath()];
  const openAtLogin = isEnabled && canStartAtLogin(app, platform);
  if (platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args });

  // Electron has no login items on Linux, where desktops read the autostart directory.
  const file = path.join(app.getPath('appData'), 'autostart', 'satchel.desktop');
  if (!isEnabled) return rm(file, { force: true });
  // An AppImage runs from a mount point that no longer exists at the next login.
  const command = [env.APPIMAGE ?? execPath, ...args].map(quoteExecArgument).join(' ');
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, `[Desktop Entry]\nType=Application\nName=Satchel\nExec=${command}\n`);
}

/** An Exec line is escaped twice: as an argument, and then as a value of the file. */
function quoteExecArgument(argument: string): string {
  const escaped = argument.replaceAll(/["`$\\]/g, '\\$&').replaceAll('\\', '\\\\');
  return `"${escaped.replaceAll('%', '%%')}"`;
}
