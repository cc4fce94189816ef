import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';

/**
 * Decodes UTF-8, or UTF-16 with a byte-order mark. For any other content it throws
 * `createError(reason)`, where `reason` follows a file name, such as "is a binary file".
 */
export function decodeText(bytes: Uint8Array, createError: (reason: string) => Error): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.includes('\0')) throw createError('is a binary file');
  if (text.includes('\uFFFD') && !isUtf8(bytes)) {
    throw createError('is not UTF-8 text; save it as UTF-8 and try again');
  }
  return text;
}
