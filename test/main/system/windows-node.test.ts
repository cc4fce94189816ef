// Runs the process code on a Windows build of Node.js: natively on Windows, and elsewhere under
// Wine if SATCHEL_TEST_WINDOWS_NODE is the path of a node.exe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTemporaryDirectory } from '../../support/server-manager-fixture.ts';

const isWindows = process.platform === 'win32';
const windowsNode = process.env.SATCHEL_TEST_WINDOWS_NODE;
const LAUNCHER = path.join(import.meta.dirname, '../../support/windows-launcher.js');
const ARGUMENTS = ['a b', 'a&b', 'say "hi" & exit', 'C:\\My Notes\\', '^|<>'];
const PRINT_SCRIPT = `
  const pathNames = Object.keys(process.env).filter((name) => /^path$/i.test(name));
  console.log(JSON.stringify({ args: process.argv.slice(2), pathNames }));
  if (process.env.IGNORE_STDIN) setTimeout(() => {}, 60_000);`;

/** `runner` is a batch file on the PATH, in a directory whose name contains a space. */
async function launch(command, args, env = {}) {
  const cwd = createTemporaryDirectory();
  const binDirectory = path.join(cwd, 'Program Files');
  mkdirSync(binDirectory);
  writeFileSync(path.join(binDirectory, 'print.cjs'), PRINT_SCRIPT);
  writeFileSync(path.join(binDirectory, 'runner.cmd'), '@node "%~dp0\\print.cjs" %*\r\n');
  writeFileSync(path.join(cwd, 'spec.json'), JSON.stringify({ command, args, env }));
  const [executable, ...nodeArgs] = isWindows ? [process.execPath] : ['wine', windowsNode];
  await once(spawn(executable, [...nodeArgs, LAUNCHER], { cwd, stdio: 'ignore' }), 'exit');
  return JSON.parse(readFileSync(path.join(cwd, 'report.json'), 'utf8'));
}

describe.runIf(isWindows || windowsNode)('on a Windows build of Node.js', () => {
  test('npx.cmd is found by its bare name', async () => {
    expect((await launch('npx', ['--version'])).line).toMatch(/^\d+\.\d+\.\d+$/);
  });

  test('an executable gets its arguments verbatim, and one PATH variable', async () => {
    const args = [...ARGUMENTS, '%OS%'];
    const { line } = await launch('node', ['Program Files/print.cjs', ...args]);
    expect(JSON.parse(line)).toEqual({ args, pathNames: ['PATH'] });
  });

  test('a batch file gets its arguments verbatim', async () => {
    // Under Wine's cmd.exe, %OS% is expanded although cross-spawn escapes it.
    const args = isWindows ? [...ARGUMENTS, '%OS%'] : ARGUMENTS;
    expect(JSON.parse((await launch('runner', args)).line).args).toEqual(args);
  });

  test('a missing executable is reported as ENOENT', async () => {
    expect((await launch('absent', [])).exit.error.code).toBe('ENOENT');
  });

  test('a process that ignores the end of its input is killed', async () => {
    const { exit } = await launch('node', ['Program Files/print.cjs'], { IGNORE_STDIN: '1' });
    expect(exit.code).not.toBe(0);
  });
});
