import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import electronPath from 'electron';
import { getAppEnvironment, test as base, expect, root, getWindow } from '../support/app.ts';
import { startExecutable } from '../support/executable.ts';

const dist = path.join(root, 'dist');

/** Returns the paths of the packaged app. On Linux, first extracts its archive into `directory`. */
function installApp(directory) {
  if (process.platform === 'darwin') {
    const name = process.arch === 'arm64' ? 'mac-arm64' : 'mac';
    const contents = path.join(dist, name, 'Satchel.app/Contents');
    return { executable: `${contents}/MacOS/Satchel`, resources: `${contents}/Resources` };
  }
  if (process.platform === 'win32') {
    const unpacked = path.join(dist, 'win-unpacked');
    return { executable: `${unpacked}/Satchel.exe`, resources: `${unpacked}/resources` };
  }
  const archive = readdirSync(dist).find((name) => name.endsWith('.tar.gz'));
  execFileSync('tar', ['-xzf', path.join(dist, archive), '--strip-components=1', '-C', directory]);
  chmodSync(directory, 0o755);
  return { executable: `${directory}/satchel`, resources: `${directory}/resources` };
}

/** The command for the unpackaged app, with a script of `test/support` that answers its dialogs. */
export function getHookedAppCommand(hook) {
  return [electronPath, '-r', path.join(root, 'test/support', hook), root];
}

/** Every `node` on the PATH, in its order. */
export function listNodeExecutables() {
  const name = path.basename(process.execPath);
  const directories = process.env.PATH.split(path.delimiter);
  return directories
    .map((directory) => path.join(directory, name))
    .filter((file) => existsSync(file));
}

export const test = base.extend({
  installed: [
    async ({}, use) => {
      const directory = mkdtempSync(path.join(tmpdir(), 'satchel-installed-'));
      await use(installApp(directory));
      rmSync(directory, { recursive: true });
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  /** Runs a command that starts the app, without Playwright's instrumentation. */
  start: async ({ home, ollama }, use) => {
    const appProcesses = [];
    await use((command, { env = {}, ...options } = {}) => {
      const environment = { ...getAppEnvironment({ home, ollamaUrl: ollama.url }), ...env };
      const appProcess = startExecutable(command, { ...options, cwd: home, env: environment });
      appProcesses.push(appProcess);
      async function attach() {
        const app = getWindow(await appProcess.connect());
        await app.composer.waitFor();
        return app;
      }
      return { ...appProcess, attach };
    });
    for (const appProcess of appProcesses) await appProcess.quit();
  },
});

export { expect };
