import { invoke } from '../api.ts';
import { showSavedToast } from './toasts.ts';

/** Saves base64 `data` at a path that the user picks. */
export async function saveFile({ name, data }: { name: string; data: string }): Promise<void> {
  showSavedToast(await invoke('attachments.saveFile', { name, data }));
}
