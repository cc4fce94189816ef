import type { Message } from '../../../shared/messages.ts';
import { getPlainText } from '../../../shared/parts.ts';
import type { Run } from '../../../shared/runs.ts';
import { invoke } from '../../api.ts';
import { useCommand } from '../../state/commands.ts';
import { getLoadedMessage, useBranch } from '../../state/open-chat.ts';
import { showToast } from '../../state/toasts.ts';
import { setMessageEdit, useMessageEdits } from './message-edits.ts';
import { inspectMessage, scrollToEnd, scrollToMessage } from './transcript-state.ts';

export function startEditing(messageId: string): void {
  const message = getLoadedMessage(messageId);
  if (!message) return;
  const initialEdit = { text: getPlainText(message.parts), removedIndexes: [] };
  setMessageEdit(messageId, useMessageEdits.getState()[messageId] ?? initialEdit);
  scrollToMessage(messageId, (row) => {
    const editor = row.querySelector('textarea');
    editor?.focus();
    editor?.setSelectionRange(editor.textLength, editor.textLength);
  });
}

export async function copyMessage({ parts }: Message): Promise<void> {
  const text = getPlainText(parts);
  if (text.trim() === '') return showToast({ message: 'There is no text to copy.' });
  await navigator.clipboard.writeText(text);
  showToast({ message: 'Copied.' });
}

export function useChatCommands(run: Run | undefined): void {
  const branch = useBranch();

  function createLastMessageHandler(
    role: Message['role'],
    action: (message: Message) => unknown,
  ): () => unknown {
    return () => {
      const entry = branch.findLast(({ id }) => getLoadedMessage(id)?.role === role);
      const message = entry && getLoadedMessage(entry.id);
      return message && action(message);
    };
  }

  const regenerate = createLastMessageHandler('assistant', ({ id }) =>
    invoke('runs.regenerate', { messageId: id }),
  );
  const editLast = createLastMessageHandler('user', ({ id }) => startEditing(id));
  const inspectLast = createLastMessageHandler('assistant', ({ id }) => inspectMessage(id));

  useCommand('chat.regenerate', regenerate, !run);
  useCommand('chat.editLast', editLast, !run);
  useCommand('chat.copyLast', createLastMessageHandler('assistant', copyMessage));
  useCommand('chat.inspect', inspectLast);
  useCommand('chat.top', () => branch[0] && scrollToMessage(branch[0].id));
  useCommand('chat.bottom', scrollToEnd);
}
