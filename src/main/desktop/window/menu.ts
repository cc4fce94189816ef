import { app, type ContextMenuParams, Menu, type MenuItemConstructorOptions } from 'electron';
import { commands, type MenuName } from '../../../shared/commands.ts';

type Item = MenuItemConstructorOptions;
const SEPARATOR: Item = { type: 'separator' };

export function installMenu(runCommand: (commandId: string) => void): void {
  const template = buildMenuTemplate(runCommand, process.platform, app.isPackaged);
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function buildMenuTemplate(
  runCommand: (commandId: string) => void,
  platform: NodeJS.Platform,
  isPackaged: boolean,
): Item[] {
  const isMac = platform === 'darwin';
  const createMenu = (name: MenuName, ...extraItems: Item[]): Item => ({
    label: name,
    submenu: [
      ...commands
        .filter((command) => command.menu === name)
        .map(({ id, title, accelerator }) => ({
          id,
          label: title,
          accelerator,
          registerAccelerator: false,
          click: () => runCommand(id),
        })),
      ...(extraItems.length > 0 ? [SEPARATOR, ...extraItems] : []),
    ],
  });
  const developerItems: Item[] = isPackaged ? [] : [{ role: 'toggleDevTools' }];
  const template: Item[] = [
    createMenu('File', { role: isMac ? 'close' : 'quit', accelerator: isMac ? 'Cmd+W' : 'Ctrl+Q' }),
    { role: 'editMenu' },
    createMenu('Chat'),
    createMenu('View', { role: 'togglefullscreen' }, { role: 'reload' }, ...developerItems),
    createMenu('Go'),
    { role: 'windowMenu' },
    createMenu('Help'),
  ];
  return isMac ? [{ role: 'appMenu' }, ...template] : template;
}

/** The native menu for text fields and selections. Everything else has its menu in the page. */
export function showEditMenu({ isEditable, selectionText, editFlags }: ContextMenuParams): void {
  if (!isEditable && !selectionText) return;
  const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
  const editItems: Item[] = [
    { role: 'undo', enabled: editFlags.canUndo },
    SEPARATOR,
    { role: 'cut', enabled: editFlags.canCut },
    copy,
    { role: 'paste', enabled: editFlags.canPaste },
    { role: 'selectAll' },
  ];
  Menu.buildFromTemplate(isEditable ? editItems : [copy]).popup();
}
