import path from 'node:path';
import { app } from 'electron';
import type { Emit } from '../../../shared/api.ts';
import { toFilePath } from '../../system/file-url.ts';

type OpenedItem = { text: string } | { path: string };

/** Finds the links and bundles in `argv`, which is how Windows and Linux pass them. */
export function parseOpenedItems(
  argv: string[],
  cwd: string,
  platform: NodeJS.Platform,
): OpenedItem[] {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  return argv.flatMap((argument): OpenedItem[] => {
    if (/^satchel:\/\//i.test(argument)) return [{ text: argument }];
    const isBundle = /^[^-].*\.mcpb$/i.test(argument);
    return isBundle ? [{ path: paths.resolve(cwd, toFilePath(argument, platform)) }] : [];
  });
}

/**
 * Collects the links and files that the system opens with Satchel. Call it before `ready`, because
 * macOS sends the first item early. The returned function emits those and all later items.
 */
export function collectOpenedItems(): (emit: Emit) => void {
  const earlyItems = parseOpenedItems(process.argv, process.cwd(), process.platform);
  let onItem = (item: OpenedItem): void => void earlyItems.push(item);
  app.on('second-instance', (_event, argv, cwd) => {
    for (const item of parseOpenedItems(argv, cwd, process.platform)) onItem(item);
  });
  app.on('open-url', (event, text) => {
    event.preventDefault();
    onItem({ text });
  });
  app.on('open-file', (event, file) => {
    event.preventDefault();
    onItem({ path: file });
  });
  return (emit) => {
    onItem = (item) => {
      const isAutomation = 'text' in item && /^satchel:\/\/add-automation\b/i.test(item.text);
      if (isAutomation) emit('automation.offered', item);
      else emit('import.offered', item);
    };
    for (const item of earlyItems.splice(0)) onItem(item);
  };
}
