import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Environment, ProcessTree, ProcessSpec } from '../processes/process-tree.ts';

type StartProcess = (spec: ProcessSpec) => ProcessTree;

const SHELL_TIMEOUT_MS = 10_000;

/**
 * Merges `processEnv` with the login shell's environment. An app launched from the desktop lacks
 * what the shell's startup files add, such as a version manager's Node.js. Returns `processEnv` if
 * the shell fails.
 */
export async function getLoginEnvironment(
  processEnv: Environment,
  platform: NodeJS.Platform,
  startProcess: StartProcess,
): Promise<Environment> {
  if (platform === 'win32') return processEnv;
  const loginEnv = await readShellEnvironment(
    processEnv.SHELL || (platform === 'darwin' ? '/bin/zsh' : '/bin/sh'),
    processEnv,
    startProcess,
  );
  return { ...loginEnv, ...processEnv, PATH: mergePaths(processEnv.PATH, loginEnv.PATH) };
}

/** Directories that only this process has, such as an active virtual environment, come first. */
function mergePaths(processEnv = '', loginEnv = ''): string {
  const loginDirectories = loginEnv.split(':');
  const extraDirectories = processEnv
    .split(':')
    .filter((directory) => !loginDirectories.includes(directory));
  return [...new Set([...extraDirectories, ...loginDirectories])].filter(Boolean).join(':');
}

async function readShellEnvironment(
  shell: string,
  env: Environment,
  startProcess: StartProcess,
): Promise<Environment> {
  // Startup files may print text, so the variables are enclosed in delimiters.
  const delimiter = randomUUID();
  // The C shells accept -l only as their sole option.
  const flags = path.basename(shell).endsWith('csh') ? ['-i'] : ['-i', '-l'];
  // Only -0 preserves multi-line values, and older macOS lacks it.
  const args = [
    ...flags,
    '-c',
    `echo ${delimiter}; /usr/bin/env -0 || /usr/bin/env; echo ${delimiter}`,
  ];
  const tree = startProcess({ command: shell, args, env });
  const timer = setTimeout(() => void tree.stop(), SHELL_TIMEOUT_MS);
  let output = '';
  tree.child.stdin.end();
  tree.child.stderr.resume();
  tree.child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  await tree.exited;
  clearTimeout(timer);
  // Match up to the last delimiter: dash leaves the first one in `$_`.
  return parseVariables(new RegExp(`${delimiter}(.*)${delimiter}`, 's').exec(output)?.[1] ?? '');
}

function parseVariables(text: string): Environment {
  const entries = text.trimStart().split(text.includes('\0') ? '\0' : '\n');
  const pairs = entries.map((entry) => /^(\w+)=(.*)$/s.exec(entry)).filter((pair) => pair !== null);
  return Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
}
