import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import electronPath from 'electron';
import { getAppEnvironment, expect, root } from './app.ts';

/** Makes the native open and save dialogs return `file`. */
export function chooseFile({ electron }, file) {
  return electron.evaluate(({ dialog }, filePath) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, file);
}

/** Starts the app without waiting for a window, because it may never open one. */
export function spawnApp({ home, ollamaUrl, answers = [] }) {
  const hook = path.join(import.meta.dirname, 'answer-dialogs.cjs');
  const child = spawn(electronPath, ['-r', hook, '--no-sandbox', root], {
    env: { ...getAppEnvironment({ home, ollamaUrl }), ANSWERS: JSON.stringify(answers) },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const dialogs = [];
  createInterface(child.stdout).on('line', (line) => {
    if (line.startsWith('dialog ')) dialogs.push(JSON.parse(line.slice('dialog '.length)));
  });
  return { child, dialogs, ended: once(child, 'close') };
}

function listProcesses() {
  const table = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+([^Z\s]\S*)\s+(.*)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parentPid: Number(row[2]),
    command: row[4],
  }));
}

function getProcessTree(pid, processes) {
  const children = processes.filter(({ parentPid }) => parentPid === pid);
  return [pid, ...children.flatMap((child) => getProcessTree(child.pid, processes))];
}

/**
 * Kills the main process alone, as a crash would, and expects all that it started to end too:
 * its descendants, and whatever has `home` on its command line.
 */
export async function crash(pid, home) {
  // Suspended first, so that it makes no progress while the processes are listed.
  process.kill(pid, 'SIGSTOP');
  const processTree = getProcessTree(pid, listProcesses());
  process.kill(pid, 'SIGKILL');
  const listSurvivors = () =>
    listProcesses().filter(
      (other) => processTree.includes(other.pid) || other.command.includes(home),
    );
  await expect.poll(listSurvivors).toEqual([]);
}

export function getMainPid({ electron }) {
  return electron.process().pid;
}
