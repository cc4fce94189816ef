import { shell } from 'electron';
import { AppError } from '../../../shared/errors.ts';

const ALLOWED_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

/** Opens `text` in another app. Links come from models and servers, so protocols are limited. */
export async function openLink(text: string): Promise<void> {
  const url = URL.parse(text);
  if (!url || !ALLOWED_PROTOCOLS.has(url.protocol)) {
    throw new AppError({ code: 'link-refused', message: 'Only web and mail links can be opened.' });
  }
  await shell.openExternal(url.href);
}
