import path from 'node:path';
import { app, dialog, type FileFilter, type OpenDialogOptions } from 'electron';
import { truncateText } from '../../store/truncation.ts';

const MAX_NAME_LENGTH = 60;

export const FILE_FILTERS = {
  markdown: { name: 'Markdown', extensions: ['md'] },
  json: { name: 'JSON', extensions: ['json'] },
  backup: { name: 'Satchel backup', extensions: ['satchel'] },
};

/** Without a `defaultPath`, Electron opens every dialog in Downloads. */
let lastDirectory: string | undefined;

function getDefaultDirectory(): string {
  return lastDirectory ?? app.getPath('documents');
}

function saveLastDirectory(file: string | undefined): string | undefined {
  if (file) lastDirectory = path.dirname(file);
  return file;
}

/** Suggests a portable file name based on `title`. Returns undefined when the user cancels. */
export async function showSaveDialog(
  title: string,
  filter: FileFilter,
  extension = filter.extensions[0],
): Promise<string | undefined> {
  const sanitizedTitle = title.replaceAll(/[\p{C}<>:"/\\|?*.\s]+/gu, ' ');
  const name = truncateText(sanitizedTitle, MAX_NAME_LENGTH).trim() || 'Untitled';
  const { canceled, filePath } = await dialog.showSaveDialog({
    defaultPath: path.join(getDefaultDirectory(), `${name}.${extension}`),
    filters: [filter],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return saveLastDirectory(canceled ? undefined : filePath);
}

export function showOpenDialog(filter: FileFilter): Promise<string | undefined> {
  const filters = [filter, { name: 'All files', extensions: ['*'] }];
  return selectPath({ filters, properties: ['openFile'] });
}

export function showDirectoryDialog(): Promise<string | undefined> {
  return selectPath({ properties: ['openDirectory'] });
}

async function selectPath(options: OpenDialogOptions): Promise<string | undefined> {
  const { filePaths } = await dialog.showOpenDialog({
    ...options,
    defaultPath: getDefaultDirectory(),
  });
  return saveLastDirectory(filePaths[0]);
}
