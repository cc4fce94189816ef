import path from 'node:path';
import { z } from 'zod';
import { AppError } from '../../../shared/errors.ts';

/** The identifying fields of an export or a backup. A reader accepts this version and earlier ones. */
export interface FileFormat {
  format: string;
  version: number;
}

export const EXPORT: FileFormat = { format: 'satchel-chats', version: 2 };
export const BACKUP: FileFormat = { format: 'satchel-backup', version: 2 };

/** `reason` completes a sentence that starts with the file's name. */
export function createInvalidFileError(file: string, reason: string, cause?: unknown): AppError {
  const detail = cause instanceof Error ? cause.message : undefined;
  return new AppError({
    code: 'unusable-file',
    message: `${path.basename(file)} ${reason}.`,
    detail,
  });
}

export function rejectNewerVersion(
  file: string,
  data: unknown,
  { format, version }: FileFormat,
): void {
  const newerSchema = z.object({ format: z.literal(format), version: z.number().gt(version) });
  if (newerSchema.safeParse(data).success) {
    throw createInvalidFileError(
      file,
      'was made by a newer version of Satchel; update Satchel to read it',
    );
  }
}

export function createFileOpenError(file: string, error: unknown): AppError {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === 'ENOENT') return createInvalidFileError(file, 'is no longer there', error);
  if (code === 'EISDIR') return createInvalidFileError(file, 'is a folder', error);
  return createInvalidFileError(file, 'could not be opened for reading', error);
}
