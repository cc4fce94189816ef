#!/usr/bin/env node
import { constants } from 'node:os';
import manifest from '../../package.json' with { type: 'json' };
import { toErrorInfo } from '../shared/errors.ts';
import { readArguments, USAGE, createUsageError } from './arguments.ts';
import { reportError, write } from './output.ts';

async function main(signal: AbortSignal): Promise<void> {
  const invocation = readArguments(process.argv.slice(2));
  const { command, operands } = invocation;
  if ((command === 'tools' || command === 'servers') && operands.length > 0) {
    throw createUsageError(
      `${command} takes only options. Put a server's whole command in quotes.`,
    );
  }
  // Each command loads only what it needs.
  switch (command) {
    case 'ask':
      return (await import('./ask.ts')).runAskCommand(invocation, signal);
    case 'tools':
      return (await import('./tools.ts')).runToolsCommand(invocation, signal);
    case 'call':
      return (await import('./call.ts')).runCallCommand(invocation, signal);
    case 'servers':
      return (await import('./servers.ts')).runServersCommand(invocation);
    case 'help':
      return write(`${USAGE}\n`);
    case 'version':
      return write(`${manifest.version}\n`);
    default:
      throw createUsageError(
        `${command ? `"${command}" is not a command. ` : ''}Use ask, tools, call or servers.`,
      );
  }
}

// Aborting instead of exiting lets servers stop first, after a signal or when stdout is closed.
const abortController = new AbortController();
let signalExitCode: number | undefined;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(name, () => {
    signalExitCode = 128 + constants.signals[name];
    abortController.abort();
  });
}
process.stdout.on('error', () => abortController.abort());

void main(abortController.signal)
  .catch((error: unknown) => {
    if (!abortController.signal.aborted) reportError(toErrorInfo(error));
  })
  .then(() => {
    if (signalExitCode !== undefined) process.exitCode = signalExitCode;
  });
