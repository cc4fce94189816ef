import type { KeyboardEvent, ReactNode } from 'react';
import type { MessageEdit } from '../../../shared/api/chats.ts';
import type { Message, UserPart } from '../../../shared/messages.ts';
import { getPlainText } from '../../../shared/parts.ts';
import { invoke } from '../../api.ts';
import { runCommand } from '../../state/commands.ts';
import { useRun } from '../../state/runs.ts';
import { Button } from '../../ui/button.tsx';
import { useDiscardGuard } from '../../ui/dialog.tsx';
import { TextArea } from '../../ui/field.tsx';
import { Checkbox } from '../../ui/toggle.tsx';
import { setMessageEdit } from './message-edits.ts';

export function MessageEditor({
  message,
  edit,
}: {
  message: Message;
  edit: MessageEdit;
}): ReactNode {
  const { id: messageId, chatId } = message;
  const { text, removedIndexes } = edit;
  const isReplying = useRun(chatId) !== undefined;
  const { confirmDiscard, discardDialog } = useDiscardGuard('Your edit has not been sent.');
  const attachments = message.parts.flatMap((part, index) =>
    part.type === 'attachment' ? [{ name: part.name, index }] : [],
  );
  const keptAttachments = attachments.filter(({ index }) => !removedIndexes.includes(index));
  const canSend = !isReplying && (text.trim() !== '' || keptAttachments.length > 0);

  function close(): void {
    setMessageEdit(messageId, null);
    runCommand('composer.focus');
  }

  function toggleAttachment(index: number, isKept: boolean): void {
    const others = removedIndexes.filter((other) => other !== index);
    setMessageEdit(messageId, { text, removedIndexes: isKept ? others : [...others, index] });
  }

  async function send(): Promise<void> {
    // The renderer may hold only the start of an attachment.
    const completeParts = await Promise.all(
      keptAttachments.map(({ index }) => invoke('chats.part', { messageId, index })),
    );
    const parts: UserPart[] = completeParts.filter((part) => part.type === 'attachment');
    if (text.trim()) parts.push({ type: 'text', text });
    await invoke('runs.edit', { messageId, parts });
    close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isSubmit = event.key === 'Enter' && !event.shiftKey;
    if (event.nativeEvent.isComposing || !(isSubmit || event.key === 'Escape')) return;
    event.preventDefault();
    if (!isSubmit) confirmDiscard(text !== getPlainText(message.parts), close);
    else if (canSend) void send();
  }

  return (
    <div className="mb-3 space-y-2">
      <TextArea
        label="Edit the message"
        hideLabel
        rows={2}
        className="text-base"
        value={text}
        onChange={(next) => setMessageEdit(messageId, { ...edit, text: next })}
        onKeyDown={onKeyDown}
      />
      {attachments.map(({ name, index }) => (
        <Checkbox
          key={index}
          label={`Keep ${name}`}
          checked={!removedIndexes.includes(index)}
          onChange={(isKept) => toggleAttachment(index, isKept)}
        />
      ))}
      <div className="flex items-center gap-2">
        <p className="mr-auto text-xs text-muted">
          {isReplying
            ? 'Stop the reply to send this.'
            : 'The earlier version and its replies are kept.'}
        </p>
        <Button size="sm" onClick={close}>
          Cancel
        </Button>
        <Button size="sm" variant="primary" disabled={!canSend} onClick={send}>
          Resend
        </Button>
      </div>
      {discardDialog}
    </div>
  );
}
