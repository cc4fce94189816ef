import { fileURLToPath } from 'node:url';

/**
 * Converts a `file:` URL, as file managers copy it, to a path. Other text is returned unchanged.
 */
export function toFilePath(text: string, platform: NodeJS.Platform): string {
  try {
    return fileURLToPath(text, { windows: platform === 'win32' });
  } catch {
    return text;
  }
}
