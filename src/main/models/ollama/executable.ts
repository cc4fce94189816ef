import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { AppError } from '../../../shared/errors.ts';
import { startOwnedProcess } from '../../system/processes/process-tree.ts';

/** Keep the window of Ollama's app closed, and skip its pending update. */
const APP_ARGUMENTS = ['--hide', '--fast-startup'];

export interface OllamaExecutable {
  command: string;
  args: string[];
  /** Ollama's desktop app outlives Satchel; `ollama serve` exits with it. */
  isApp: boolean;
}

/** Prefers the desktop app to `ollama serve`, which would ignore the app's settings. */
export function findOllama(
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
  exists: (file: string) => boolean = existsSync,
): OllamaExecutable | undefined {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const directories = (env.PATH ?? '').split(paths.delimiter).filter(Boolean);

  if (platform === 'darwin') {
    const apps = ['/', env.HOME ?? '/'].map((root) => paths.join(root, 'Applications/Ollama.app'));
    const app = apps.find((file) => exists(file));
    if (app)
      return {
        command: '/usr/bin/open',
        args: ['-g', '-j', app, '--args', ...APP_ARGUMENTS],
        isApp: true,
      };
    // An app that was started from the Finder does not have these on its PATH.
    directories.push('/opt/homebrew/bin', '/usr/local/bin');
  }
  if (platform === 'win32' && env.LOCALAPPDATA) {
    const app = paths.join(env.LOCALAPPDATA, 'Programs/Ollama/ollama app.exe');
    if (exists(app)) return { command: app, args: APP_ARGUMENTS, isApp: true };
  }

  const name = platform === 'win32' ? 'ollama.exe' : 'ollama';
  const command = directories
    .map((directory) => paths.join(directory, name))
    .find((file) => exists(file));
  return command === undefined ? undefined : { command, args: ['serve'], isApp: false };
}

interface LaunchOptions {
  url: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

function spawnOllama(
  { command, args, isApp }: OllamaExecutable,
  options: LaunchOptions,
): ChildProcess {
  const { url, env, signal } = options;
  if (isApp) return spawn(command, args, { env, detached: true, stdio: 'ignore' });
  const server = startOwnedProcess({ command, args, env: { ...env, OLLAMA_HOST: url } });
  signal.addEventListener('abort', () => void server.stop());
  server.child.stdout?.resume();
  return server.child;
}

/** Starts Ollama to listen at `url`. Settles when the process exits, and rejects if it failed. */
export function runOllama(executable: OllamaExecutable, options: LaunchOptions): Promise<void> {
  const child = spawnOllama(executable, options);
  child.unref();
  let stderrTail = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderrTail = (stderrTail + text).slice(-2000);
  });
  return new Promise((resolve, reject) => {
    const rejectWithDetail = (detail: string): void => {
      const message = 'Ollama ended as soon as it was started.';
      reject(new AppError({ code: 'ollama-failed', message, remedy: 'retry', detail }));
    };
    child.on('error', (error) => rejectWithDetail(error.message));
    child.on('close', (code) => (code === 0 ? resolve() : rejectWithDetail(stderrTail)));
  });
}
