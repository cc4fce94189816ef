import { readdir, readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { ImportResult } from '../../../shared/server-candidates.ts';
import type { ImportContext } from './context.ts';
import { mergeCandidates } from './merge.ts';
import { type OtherApp, OTHER_APPS } from './other-apps.ts';
import { readAppFile } from './read.ts';

type Roots = Record<string, string | undefined>;

function getSettingsDirectory({ platform, home, env }: ImportContext): string {
  if (platform === 'darwin') return path.join(home, 'Library', 'Application Support');
  if (platform === 'win32') return env.APPDATA || path.join(home, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || path.join(home, '.config');
}

async function expandGlob(directory: string, [part, ...rest]: string[]): Promise<string[]> {
  if (part === undefined) {
    // The real path, because one file can be reached by two spellings.
    const file = await realpath(directory).catch(() => undefined);
    return file ? [file] : [];
  }
  if (!part.endsWith('*')) return expandGlob(path.join(directory, part), rest);
  const names = await readdir(directory).catch(() => []);
  const matches = names.filter((name) => name.startsWith(part.slice(0, -1)));
  const found = await Promise.all(
    matches.map((name) => expandGlob(path.join(directory, name), rest)),
  );
  return found.flat();
}

async function findExistingPaths(pattern: string, roots: Roots): Promise<string[]> {
  const [root = '', ...parts] = pattern.split('/');
  const directory = roots[root.replace('$', '')];
  return directory ? expandGlob(directory, parts) : [];
}

async function findAppFiles(app: OtherApp, context: ImportContext): Promise<string[]> {
  const roots: Roots = { ...context.env, '~': context.home, APP: getSettingsDirectory(context) };
  const [pointer] = app.pointer ? await findExistingPaths(app.pointer, roots) : [];
  roots.POINTER = pointer && (await readFile(pointer, 'utf8').catch(() => '')).trim();
  const found = await Promise.all(app.files.map((pattern) => findExistingPaths(pattern, roots)));
  return [...new Set(found.flat())];
}

async function readApp(app: OtherApp, context: ImportContext): Promise<ImportResult> {
  const files = await findAppFiles(app, context);
  const results = await Promise.all(files.map((file) => readAppFile(file, context)));
  return {
    servers: results
      .flatMap(({ servers }) => servers)
      .map((candidate) => ({ ...candidate, foundIn: [app.name] })),
    errors: results
      .flatMap(({ errors }) => errors)
      .map((errorInfo) => ({ ...errorInfo, message: `${app.name}, ${errorInfo.message}` })),
  };
}

/** The servers that other apps on this computer are set up with, each once. */
export async function findServers(context: ImportContext): Promise<ImportResult> {
  const results = await Promise.all(OTHER_APPS.map((app) => readApp(app, context)));
  return {
    servers: mergeCandidates(results.flatMap(({ servers }) => servers)),
    errors: results.flatMap(({ errors }) => errors),
  };
}
