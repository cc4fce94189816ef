import {
  type ErrorCode,
  type ErrorInfo,
  toErrorInfo,
  type RecoveryAction,
} from '../../../shared/errors.ts';
import type { StdioConfig } from '../../../shared/servers.ts';
import type { ExitStatus } from '../../system/processes/process-tree.ts';
import { getExecutableName } from '../transport/package-runners.ts';

export interface OutputLine {
  source: 'stdout' | 'stderr';
  text: string;
}

interface StartupFailure {
  launch: StdioConfig;
  /** Undefined while the process is running. */
  exit?: ExitStatus;
  output: OutputLine[];
  timedOut: boolean;
  error: unknown;
}

interface OutputRule {
  code: ErrorCode;
  /** The first capture group, if any, is passed to `message`. */
  patterns: RegExp[];
  message: (subject: string) => string;
  remedy?: RecoveryAction;
}

/** The fatal errors that runtimes and package runners print. The first matching rule applies. */
const OUTPUT_RULES: OutputRule[] = [
  {
    code: 'not-downloaded',
    patterns: [/code ENOTCACHED/, /network\s+(?:was|is|connectivity is)\s+disabled/i],
    message: () => 'This server has not been downloaded yet, and its registry cannot be reached.',
    remedy: 'retry',
  },
  {
    code: 'unknown-package',
    patterns: [
      /code (?:E404|ETARGET)/,
      /not found in the\s+package\s+registry|there is no version of/,
      /pull access denied|manifest unknown/,
    ],
    message: () => 'The registry has no package of this name and version. Check the spelling.',
  },
  {
    code: 'docker-stopped',
    patterns: [/(?:cannot|failed to) connect to the docker|docker desktop is not running/i],
    message: () => 'Docker is not running. Start it, then try again.',
    remedy: 'retry',
  },
  {
    code: 'docker-without-mcp',
    patterns: [/'mcp' is not a docker command|unknown command: docker mcp/],
    message: () => 'This Docker has no MCP Gateway. Switch on the MCP Toolkit in Docker Desktop.',
    remedy: 'retry',
  },
  {
    code: 'missing-file',
    patterns: [
      /Cannot find module '((?:\/|[A-Z]:\\)[^']+)'/,
      /can't open file '([^']+)'/,
      /ENOENT: no such file or directory, \w+ '([^']+)'/,
      /No such file or directory: '([^']+)'/,
    ],
    message: (file) => `The server needs ${file}, which does not exist. Check the path.`,
  },
  {
    code: 'missing-module',
    patterns: [/Cannot find (?:module|package) '([^']+)'/, /No module named '?([\w.]+)/],
    message: (name) => `The module ${name} is not installed. Install the server's dependencies.`,
    remedy: 'retry',
  },
  {
    code: 'wrong-runtime',
    patterns: [
      /EBADENGINE|NODE_MODULE_VERSION|ERR_UNKNOWN_BUILTIN_MODULE|ERR_REQUIRE_ESM|: bad option: --/,
      /ReferenceError: (?:fetch|crypto|File|\w+Stream) is not defined/,
      /(?:requires?|needs?) (?:a different |at least )?(?:node(?:\.js)?|python)\W+(?:v|version )?\d/i,
      /does not satisfy\s+Python|UnsupportedClassVersionError/,
    ],
    message: () =>
      'This server needs another version of its runtime. Update it, or give the full path of the right one.',
  },
  {
    code: 'missing-variable',
    patterns: [
      /KeyError: '([A-Z][A-Z\d_]+)'/,
      /\b(?!ERR_)([A-Z][A-Z\d]*_[A-Z\d_]+)\b.{0,60}?(?:required|not set|missing|must be|not defined|not found)/,
      /(?:[Mm]issing|[Ss]et|[Rr]equire[sd]|[Pp]rovide)\b.{0,60}?\b(?!ERR_)([A-Z][A-Z\d]*_[A-Z\d_]+)\b/,
    ],
    message: (name) => `The server needs the environment variable ${name}. Add it to its settings.`,
  },
  {
    code: 'port-in-use',
    patterns: [/EADDRINUSE|address already in use/i],
    message: () => 'The server wants a port that another program is using.',
    remedy: 'retry',
  },
  {
    code: 'connection-refused',
    patterns: [/ECONNREFUSED|connection refused/i],
    message: () => 'The server could not reach a service that it depends on. Is that running?',
    remedy: 'retry',
  },
];

const MISSING_EXECUTABLE_PATTERNS = [
  /env: ['‘]?([\w.-]+)['’]?: No such file/,
  /([\w.-]+): (?:command )?not found$/m,
  /'([^']+)' is not recognized as an internal or external command/,
];

export function diagnoseMissingDirectory(directory: string): ErrorInfo {
  return createConfigError('missing-folder', `The working folder ${directory} does not exist.`);
}

export function diagnoseStartup(failure: StartupFailure): ErrorInfo {
  return { ...findCause(failure), detail: formatDetail(failure.exit, failure.output) };
}

export function diagnoseCrash(exit: ExitStatus, output: OutputLine[]): ErrorInfo {
  const message = `The server stopped unexpectedly (${formatExitStatus(exit)}).`;
  return { code: 'server-crashed', message, remedy: 'retry', detail: formatDetail(exit, output) };
}

function findCause({ launch, exit, output, timedOut, error }: StartupFailure): ErrorInfo {
  if (exit?.error) return diagnoseSpawnError(launch, exit.error);
  if (!exit && !timedOut) {
    return createConfigError(
      'handshake-failed',
      `The server refused to connect: ${toErrorInfo(error).message}`,
    );
  }
  const hasStdout = output.some(({ source }) => source === 'stdout');
  if (!exit) {
    const message = hasStdout
      ? 'The program printed something that is not MCP and never answered. It may be waiting for input, or need an option such as --stdio.'
      : 'The program started but never answered. It may be waiting for input, or not be an MCP server on stdio.';
    return createConfigError('start-timeout', message);
  }
  const diagnosis = diagnoseOutput(launch, output.map(({ text }) => text).join('\n'));
  if (diagnosis) return diagnosis;
  if (exit.code === 0) {
    return createConfigError(
      'not-mcp',
      'The program ended without speaking MCP. Check its arguments.',
    );
  }
  return createConfigError(
    'start-crashed',
    `The server stopped while starting (${formatExitStatus(exit)}).`,
  );
}

function diagnoseOutput(launch: StdioConfig, text: string): ErrorInfo | undefined {
  const executable = findFirstMatch(MISSING_EXECUTABLE_PATTERNS, text)?.[1];
  if (executable) return diagnoseMissingExecutable(launch, executable);
  for (const { code, patterns, message, remedy = 'edit-server' } of OUTPUT_RULES) {
    const match = findFirstMatch(patterns, text);
    if (match) return { code, message: message(match[1] ?? ''), remedy };
  }
  return undefined;
}

export function diagnoseSpawnError(launch: StdioConfig, error: NodeJS.ErrnoException): ErrorInfo {
  if (error.code === 'ENOENT') return diagnoseMissingExecutable(launch, launch.command);
  const cause = error.code === 'EACCES' ? 'it is not an executable file' : error.message;
  return createConfigError('not-executable', `${launch.command} cannot be run: ${cause}.`);
}

function diagnoseMissingExecutable(launch: StdioConfig, executable: string): ErrorInfo {
  const code = 'missing-program';
  if (/[\\/]/.test(executable))
    return createConfigError(code, `There is no program at ${executable}.`);
  if (Object.keys(launch.env).some((name) => name.toUpperCase() === 'PATH')) {
    const message = `${executable} was not found, because this server's PATH variable replaces the usual one. Remove it, or add the program's folder.`;
    return createConfigError('path-replaced', message);
  }
  const name = getExecutableName(executable);
  if (['node', 'npx', 'npm'].includes(name)) {
    const message = `This server needs Node.js, and ${executable} was not found.`;
    return { code, message, remedy: 'install-node' };
  }
  if (['uv', 'uvx'].includes(name)) {
    const message = `This server needs uv, and ${executable} was not found.`;
    return { code, message, remedy: 'install-uv' };
  }
  const message = `${executable} was not found. Install it and try again, or give its full path.`;
  return { code, message, remedy: 'retry' };
}

function findFirstMatch(patterns: RegExp[], text: string): RegExpExecArray | undefined {
  return patterns.map((pattern) => pattern.exec(text)).find((match) => match !== null);
}

function createConfigError(code: ErrorCode, message: string): ErrorInfo {
  return { code, message, remedy: 'edit-server' };
}

function formatExitStatus({ code, signal }: ExitStatus): string {
  return signal ? `signal ${signal}` : `exit code ${code}`;
}

function formatDetail(exit: ExitStatus | undefined, output: OutputLine[]): string | undefined {
  const lines = output.map(({ text }) => text);
  if (exit && !exit.error) lines.push(`Ended with ${formatExitStatus(exit)}.`);
  return lines.join('\n') || undefined;
}
