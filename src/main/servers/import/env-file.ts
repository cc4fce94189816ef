import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { AppError } from '../../../shared/errors.ts';
import type { ServerCandidate } from '../../../shared/server-candidates.ts';
import { decodeText } from '../../system/decode-text.ts';
import { expandHome } from '../../system/home-directory.ts';
import { type ImportContext, createImportError } from './context.ts';
import { getEnvFiles, type NamedEntry } from './entry.ts';

const MAX_KILOBYTES = 100;
const MAX_FILES = 10;
const ADVICE = 'add the variables that it needs.';

async function readEnvFile(file: string): Promise<Record<string, string>> {
  const stats = await stat(file);
  if (!stats.isFile()) throw createImportError('is not a file');
  if (stats.size > MAX_KILOBYTES * 1000)
    throw createImportError(`is larger than ${MAX_KILOBYTES} kB`);
  const text = decodeText(await readFile(file), createImportError);
  // parseEnv misreads a lone carriage return, a line of spaces and an indented comment.
  const normalized = text.replace(/\r\n?/g, '\n').replace(/^[ \t]+(?=#|$)/gm, '');
  const variables = Object.entries(parseEnv(normalized) as Record<string, string>);
  if (variables.some(([name]) => !/^[\w.-]+$/.test(name))) {
    throw createImportError('has a line that is not NAME=value');
  }
  return Object.fromEntries(variables);
}

function describeReadError(error: unknown): string {
  if (error instanceof AppError) return error.message;
  return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'does not exist' : 'cannot be read';
}

/**
 * Copies in the variables of the entry's `envFile`; its own `env` wins. Only a configuration on
 * this computer is followed, so that a link or pasted text cannot read a file.
 */
export async function loadEnvFiles(
  candidate: ServerCandidate,
  { entry, workspace, configFile }: NamedEntry,
  { home }: ImportContext,
): Promise<ServerCandidate> {
  const names = getEnvFiles(entry);
  const { launch } = candidate.draft;
  if (names.length === 0) return candidate;
  if (!configFile || launch.kind !== 'stdio' || names.length > MAX_FILES) {
    return { ...candidate, notes: [...candidate.notes, `Its envFile is not read; ${ADVICE}`] };
  }
  const env = {};
  const notes = [...candidate.notes];
  for (const name of names) {
    const input = name
      .replace(/^\$\{(userHome|HOME)\}/, '~')
      .replace(/^\$\{workspaceFolder\}/, (token) => workspace ?? token);
    const file = path.resolve(workspace ?? path.dirname(configFile), expandHome(input, home));
    try {
      Object.assign(env, await readEnvFile(file));
      notes.push(`It gets a copy of the variables in ${file}, as they are now.`);
    } catch (error) {
      notes.push(`Its envFile ${file} ${describeReadError(error)}; ${ADVICE}`);
    }
  }
  const draft = { ...candidate.draft, launch: { ...launch, env: { ...env, ...launch.env } } };
  return { ...candidate, draft, notes };
}
