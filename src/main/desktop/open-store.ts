import { accessSync, constants } from 'node:fs';
import { dialog, shell } from 'electron';
import { toErrorInfo } from '../../shared/errors.ts';
import { quarantineDatabase } from '../store/database/data-directory.ts';
import { openStore, type Store } from '../store/store.ts';
import type { SecretStore } from '../store/secrets/secret-store.ts';

const RETRY = 'Try again';
const SHOW_DIRECTORY = 'Show the folder';
const QUARANTINE = 'Keep it aside and start afresh';

export function isReadOnly(directory: string): boolean {
  try {
    accessSync(directory, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** Shows the error and recovery options until the store opens. Returns undefined for Quit. */
export async function openStoreWithRecovery(
  directory: string,
  secretStore: SecretStore,
): Promise<Store | undefined> {
  let choice: string | undefined = RETRY;
  while (choice) {
    try {
      if (choice === QUARANTINE) quarantineDatabase(directory);
      if (choice === SHOW_DIRECTORY) await shell.openPath(directory);
      return openStore(directory, secretStore);
    } catch (error) {
      const { code, message } = toErrorInfo(error);
      console.error(message);
      const choices = [RETRY, SHOW_DIRECTORY, ...(code === 'database-damaged' ? [QUARANTINE] : [])];
      const { response } = await dialog.showMessageBox({
        type: 'error',
        title: 'Satchel',
        message,
        detail: `Nothing was changed. Your data is in ${directory}`,
        buttons: [...choices, 'Quit'],
        cancelId: choices.length,
      });
      choice = choices[response];
    }
  }
  return undefined;
}
