import path from 'node:path';

/** Logs only the stack of an unexpected error, because its message may quote a chat or a secret. */
export function createErrorLog(dataDirectory: string): (error: unknown) => void {
  return (error) => {
    const stack = error instanceof Error ? (error.stack ?? '') : '';
    const frames = stack.split('\n').filter((line) => line.startsWith('    at '));
    const errorName = error instanceof Error ? error.name : typeof error;
    // Not for a packaged app, whose output the desktop stores in its journal.
    if (process.defaultApp) console.error(error);
    void import('electron-log/node').then(({ default: log }) => {
      log.transports.console.level = false;
      log.transports.file.resolvePathFn = () => path.join(dataDirectory, 'satchel.log');
      log.error([errorName, ...frames].join('\n'));
    });
  };
}
