import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { getServerPath, createStdioConfig } from './test-servers.ts';

/** A shell that waits for a server which ignores both the end of its stdin and SIGTERM. */
export function createSigtermIgnoringConfig(env, ...flags) {
  const server = [
    process.execPath,
    getServerPath('nonconforming.js'),
    '--ignore-sigterm',
    ...flags,
  ];
  return createStdioConfig('stubborn', '/bin/sh', ['-c', '"$@"; true', 'sh', ...server], { env });
}

/** Test servers that get `env` append their process ids to a file in `directory` at each start. */
export function createPidRecord(directory) {
  const file = path.join(directory, 'starts');
  const listPids = () =>
    existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(Number) : [];
  return { env: { STARTS_FILE: file }, listPids, listRunningPids: () => filterRunning(listPids()) };
}

/** A zombie does not count as running. */
function filterRunning(pids) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return pids.filter((pid) => new RegExp(`^\\s*${pid} +[^Z ]`, 'm').test(rows));
}
