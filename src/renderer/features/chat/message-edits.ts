import { create } from 'zustand';
import type { MessageEdit } from '../../../shared/api/chats.ts';
import { invoke } from '../../api.ts';
import { scheduleSave } from '../../state/deferred-saves.ts';

/** Unsent edits by message id. Null marks one that was sent or cancelled in this window. */
export const useMessageEdits = create<Record<string, MessageEdit | null>>(() => ({}));

/** Adds the chat's persisted edits. Those already in memory are newer, and take precedence. */
export async function loadMessageEdits(chatId: string): Promise<void> {
  const storedEdits = await invoke('drafts.getEdits', { chatId });
  useMessageEdits.setState((edits) => ({ ...storedEdits, ...edits }));
}

export function setMessageEdit(messageId: string, edit: MessageEdit | null): void {
  useMessageEdits.setState({ [messageId]: edit });
  scheduleSave(`edit:${messageId}`, () => invoke('drafts.saveEdit', { messageId, edit }));
}
