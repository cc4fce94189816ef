import { lstatSync } from 'node:fs';
import { opendir } from 'node:fs/promises';
import path from 'node:path';
import type { ChangeKind } from '../../../shared/automations.ts';
import { AppError } from '../../../shared/errors.ts';

const MAX_FILE_COUNT = 200_000;
/** Hidden files, and the names that browsers and editors give to files they are still writing. */
const IGNORED_NAME_PATTERN =
  /^\.|^~\$|~$|\.(?:crdownload|download|part|partial|tmp|swp)$|^node_modules$|^Thumbs\.db$/i;

/** The size and modification time of each file, by relative path. */
export type Snapshot = Map<string, string>;

export interface FileChange {
  kind: ChangeKind;
  file: string;
  stamp?: string;
}

/** Scans recursively and follows no links. Calls `onDirectory` before it reads each directory. */
export async function scanDirectory(
  root: string,
  onDirectory?: (directory: string) => void,
): Promise<Snapshot> {
  const snapshot: Snapshot = new Map();
  const directories = [''];
  for (const directory of directories) {
    const entries = await opendir(path.join(root, directory), { bufferSize: 256 }).catch(() => {
      if (directory) return undefined;
      throw new AppError({
        code: 'folder-unreadable',
        message: `The folder ${root} cannot be read.`,
      });
    });
    if (!entries) continue;
    onDirectory?.(path.join(root, directory));
    for await (const entry of entries) {
      if (IGNORED_NAME_PATTERN.test(entry.name)) continue;
      const file = path.join(directory, entry.name);
      if (entry.isDirectory()) directories.push(file);
      // Several times faster than `lstat`. The event loop still runs between batches of entries.
      const stats = entry.isFile() && lstatSync(path.join(root, file), { throwIfNoEntry: false });
      if (stats) snapshot.set(file, `${stats.size}:${Math.round(stats.mtimeMs)}`);
      if (snapshot.size + directories.length > MAX_FILE_COUNT) throw createTooManyFilesError(root);
    }
  }
  return snapshot;
}

export function getModifiedTime(snapshot: Snapshot, file: string): number {
  return Number(snapshot.get(file)?.split(':')[1]);
}

export function compareSnapshots(before: Snapshot, after: Snapshot): FileChange[] {
  const changes: FileChange[] = [];
  for (const [file, stamp] of after) {
    if (!before.has(file)) changes.push({ kind: 'created', file, stamp });
    else if (before.get(file) !== stamp) changes.push({ kind: 'changed', file, stamp });
  }
  for (const file of before.keys()) {
    if (!after.has(file)) changes.push({ kind: 'deleted', file });
  }
  return changes;
}

function createTooManyFilesError(root: string): AppError {
  return new AppError({
    code: 'folder-too-large',
    message: `The folder ${root} holds more than ${MAX_FILE_COUNT.toLocaleString('en')} files, too many to watch.`,
  });
}
