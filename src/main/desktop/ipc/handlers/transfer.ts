import type { Handlers } from '../../../../shared/api/call.ts';
import type { transferCalls } from '../../../../shared/api/transfer.ts';
import { FILE_FILTERS, showOpenDialog, showSaveDialog } from '../../os/file-dialogs.ts';
import type { Services } from '../../services.ts';

export function createTransferHandlers({
  store,
  transfer,
}: Services): Handlers<typeof transferCalls> {
  async function saveBackup(passphrase?: string): Promise<string | undefined> {
    const file = await showSaveDialog(appendDate('Satchel backup'), FILE_FILTERS.backup);
    if (file) await transfer.writeBackup(file, passphrase);
    return file;
  }

  return {
    'transfer.export': async ({ chatId, format }) => {
      const name =
        chatId === undefined ? appendDate('Satchel chats') : store.chats.get(chatId).title;
      const file = await showSaveDialog(name, FILE_FILTERS[format]);
      if (file) await transfer.exportChats(file, format, chatId);
      return file;
    },
    'transfer.import': async () => {
      const file = await showOpenDialog(FILE_FILTERS.json);
      return file ? transfer.importChats(file) : undefined;
    },
    'transfer.backUp': () => saveBackup(),
    'transfer.backUpWithSecrets': ({ passphrase }) => saveBackup(passphrase),
    'transfer.previewBackup': async () => {
      const file = await showOpenDialog(FILE_FILTERS.backup);
      return file ? transfer.selectBackup(file) : undefined;
    },
    'transfer.unlockBackup': ({ passphrase }) => transfer.openBackup(passphrase),
    'transfer.restore': () => transfer.restoreBackup(),
    'transfer.errors': () => store.listErrors(),
  };
}

function appendDate(name: string): string {
  // The Swedish locale formats a local date as YYYY-MM-DD.
  return `${name} ${new Date().toLocaleDateString('sv')}`;
}
