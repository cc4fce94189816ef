import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { ProcessTree } from '../../../src/main/system/processes/process-tree.ts';
import { RuntimeInstaller } from '../../../src/main/system/runtimes/runtime-installer.ts';
import { Watchdog } from '../../../src/main/system/processes/watchdog.ts';
import {
  withCleanup,
  createTemporaryDirectory,
  signal,
  writeScript,
} from '../../support/server-manager-fixture.ts';
import { posixTest } from '../../support/posix.ts';
import { listen } from '../../support/remote-servers.ts';

// On other platforms, shell scripts fake the executables that Windows ships.
const isWindows = process.platform === 'win32';

test('on Windows, a process that ignores the end of stdin is killed with its tree', async () => {
  const directory = createTemporaryDirectory();
  const record = path.join(directory, 'record');
  writeScript(path.join(directory, 'taskkill'), `echo "$@" >"${record}"; kill -9 "$4"`);
  vi.stubEnv('PATH', `${directory}${path.delimiter}${process.env.PATH}`);

  const spec = { command: process.execPath, args: ['-e', 'setTimeout(() => {}, 9e4)'] };
  const tree = new ProcessTree({ ...spec, env: process.env }, new Watchdog('win32'), 'win32');
  await tree.stop();
  expect((await tree.exited).code).not.toBe(0);
  if (!isWindows) expect(readFileSync(record, 'utf8')).toBe(`/T /F /PID ${tree.child.pid}\n`);
});

test('on Windows, a .cmd file is found by its bare name, and its arguments stay text', () => {
  const directory = createTemporaryDirectory();
  const batch = path.join(directory, 'runner.cmd');
  writeFileSync(batch, '@echo %*');
  const comspec = isWindows
    ? process.env.comspec
    : writeScript(path.join(directory, 'cmd'), 'echo "$@"');
  const spec = { command: 'runner', args: ['a&b'], env: { PATH: directory, PATHEXT: '.cmd' } };
  const launcher = new URL('../../../src/main/system/processes/launcher.ts', import.meta.url);
  // A process of its own, because cross-spawn reads the platform as it loads.
  const script = `
    Object.defineProperty(process, 'platform', { value: 'win32' });
    const { Launcher } = await import('${launcher.href}');
    const launcher = new Launcher({ platform: 'win32' });
    launcher.start(${JSON.stringify(spec)}).child.stdout.pipe(process.stdout);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    env: { ...process.env, comspec, PATHEXT: '.cmd' },
    encoding: 'utf8',
  });
  expect(output).toMatch(/"a&b"|a\^&b/);
  if (!isWindows) expect(output).toMatch(/ \/c .*runner\.cmd/);
});

posixTest.each([
  ['node', 'node-v1/npx.cmd'],
  ['uv', 'uv.exe uvx.exe'],
])("on Windows, %s is unpacked by the system's own tar onto the PATH", async (runtime, files) => {
  const tools = createTemporaryDirectory();
  writeScript(
    path.join(tools, 'W:\\System32\\tar.exe'),
    `cd "$4"; for file in ${files}; do mkdir -p "$(dirname $file)"; : >$file; done`,
  );
  vi.stubEnv('SystemRoot', 'W:\\');
  vi.stubEnv('PATH', `${tools}:${process.env.PATH}`);
  const { url } = await withCleanup(listen((_request, response) => response.end('zip')));
  const sha256 = createHash('sha256').update('zip').digest('hex');

  const runtimes = new RuntimeInstaller(createTemporaryDirectory(), 'win32', () => ({
    url,
    sha256,
  }));
  await runtimes.install(runtime, signal, () => {});
  const spec = path.basename(files.split(' ')[0]);
  const directories = runtimes.getExecutableDirectories();
  expect(directories.filter((directory) => existsSync(path.join(directory, spec)))).toHaveLength(1);
});
