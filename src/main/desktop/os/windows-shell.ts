import path from 'node:path';
import type { App } from 'electron';

/** The `appId` of electron-builder.yml, which the installer puts on the Start menu's shortcut. */
const APP_ID = 'app.satchel.desktop';

/**
 * Registers the app id and the protocol, which the package declares on other platforms.
 * Call it before a window exists, or the taskbar ignores the id.
 */
export function registerWithWindowsShell(app: App, currentProcess: NodeJS.Process): void {
  if (currentProcess.platform !== 'win32' || !app.isPackaged) return;
  // Windows shows notifications only for the id on a shortcut.
  app.setAppUserModelId(APP_ID);
  // `--` prevents the content of a link from being parsed as a switch.
  app.setAsDefaultProtocolClient('satchel', currentProcess.execPath, ['--']);
  // Executables are resolved in the working directory first, which can be Downloads.
  currentProcess.chdir(path.win32.dirname(currentProcess.execPath));
}
