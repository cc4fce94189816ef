import { accessSync, constants, existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { Database } from './database.ts';
import { createCorruptionError, toAppError } from '../../system/storage-errors.ts';

export function getDatabasePath(directory: string): string {
  return path.join(directory, 'satchel.db');
}

export function openDatabaseIn(directory: string): Database {
  const file = getDatabasePath(directory);
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    // SQLite would silently open these read-only, and fail at the first message.
    accessSync(directory, constants.W_OK);
    if (existsSync(file)) accessSync(file, constants.W_OK);
  } catch (error) {
    throw toAppError(error, file);
  }
  // SQLite would treat this as a new database and delete the WAL, which contains the latest chats.
  if (getFileSize(file) === 0 && getFileSize(`${file}-wal`) > 0)
    throw createCorruptionError(file, 'The file is empty.');
  return new Database(file);
}

/** Renames a corrupt database and its WAL, so that a new one can be created. Returns the new path. */
export function quarantineDatabase(directory: string): string {
  const file = getDatabasePath(directory);
  const quarantinePath = getQuarantinePath(file);
  try {
    for (const suffix of ['-wal', '-shm', '']) {
      if (existsSync(file + suffix)) renameSync(file + suffix, quarantinePath + suffix);
    }
  } catch (error) {
    throw toAppError(error, file);
  }
  return quarantinePath;
}

export function getQuarantinePath(file: string): string {
  const { dir, name, ext } = path.parse(file);
  const time = new Date().toISOString().replaceAll(/[:.]/g, '-');
  return path.join(dir, `${name}-damaged-${time}${ext}`);
}

function getFileSize(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
