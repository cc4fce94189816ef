import path from 'node:path';
import { AppError } from '../../../shared/errors.ts';

/** The computer that a server is being set up for. */
export interface ImportContext {
  platform: NodeJS.Platform;
  home: string;
  /** Supplies the first value of a field that stands for a variable. */
  env: Record<string, string | undefined>;
  /** Bundles are unpacked below this directory. Reading one writes nothing. */
  bundlesDirectory: string;
}

export function getPathModule({ platform }: ImportContext): typeof path.posix {
  return platform === 'win32' ? path.win32 : path.posix;
}

export function createImportError(message: string): AppError {
  return new AppError({ code: 'unreadable-server', message });
}
