import { cpSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { getAppEnvironment, root } from '../../support/app.ts';
import { packageApp } from '../../support/package.ts';
import { startExecutable } from '../../support/executable.ts';

const CLOCK_TICK_MS = 10;

/** Packages Satchel, and an empty app on the same Electron. Returns both executables. */
export async function packageApps(directory) {
  const satchel = await packageApp(root, path.join(directory, 'satchel'));
  const source = path.join(directory, 'empty-source');
  cpSync(path.join(import.meta.dirname, 'reference'), source, { recursive: true });
  const manifest = {
    name: 'empty',
    version: '1.0.0',
    description: 'Empty',
    author: 'none',
    main: 'main.js',
  };
  writeFileSync(path.join(source, 'package.json'), JSON.stringify(manifest));
  const { version } = JSON.parse(
    readFileSync(path.join(root, 'node_modules/electron/package.json')),
  );
  const config = process.env.ELECTRON_OVERRIDE_DIST_PATH ? {} : { electronVersion: version };
  const empty = await packageApp(source, path.join(directory, 'empty'), {
    npmRebuild: false,
    ...config,
  });
  return { satchel: path.join(satchel, 'satchel'), empty: path.join(empty, 'empty') };
}

/** Lists the processes that run `program`, which excludes the servers that it started. */
function listProcessIds(executable) {
  return readdirSync('/proc').filter((id) => {
    try {
      return /^\d+$/.test(id) && readlinkSync(`/proc/${id}/exe`) === executable;
    } catch {
      return false;
    }
  });
}

function sumProcessValues(executable, file, read) {
  return listProcessIds(executable).reduce(
    (sum, id) => sum + read(readFileSync(`/proc/${id}/${file}`, 'utf8')),
    0,
  );
}

/** Starts a packaged app. Nothing is attached to it until `connect` is called. */
export async function startApp(executable, { home, ollamaUrl }) {
  const startedAt = performance.timeOrigin + performance.now();
  const running = startExecutable([executable], { env: getAppEnvironment({ home, ollamaUrl }) });

  return {
    startedAt,
    connect: () => running.connect(),
    /** Proportional set size, in MiB. */
    getMemoryMiB: () =>
      sumProcessValues(executable, 'smaps_rollup', (text) => /^Pss:\s+(\d+)/m.exec(text)[1] / 1024),
    getCpuMs: () =>
      sumProcessValues(executable, 'stat', (text) => {
        const [user, system] = text.split(') ')[1].split(' ').slice(11, 13);
        return (Number(user) + Number(system)) * CLOCK_TICK_MS;
      }),
    close: () => running.quit(),
  };
}
