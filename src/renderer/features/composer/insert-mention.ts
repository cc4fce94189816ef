import { createRejection } from '../../../shared/attachments.ts';
import type { PromptMessage } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { type DraftAttachment, prependToDraft } from '../../state/drafts.ts';
import { createAttachments } from './attach.ts';
import type { MentionItem } from './mentions.ts';

export type ArgumentValues = Record<string, string>;

/** A prompt becomes one message, so the roles of a multi-turn prompt are kept as labels. */
export function getPromptText(messages: PromptMessage[]): string {
  const isDialogue = messages.some(({ role }) => role === 'assistant');
  const roleLabels = { user: 'User: ', assistant: 'Assistant: ' };
  return messages
    .flatMap(({ role, content }) =>
      content.type === 'text' ? [`${isDialogue ? roleLabels[role] : ''}${content.text}`] : [],
    )
    .join('\n\n');
}

export function insertPrompt(chatId: string | null, name: string, messages: PromptMessage[]): void {
  const nonTextContents = messages
    .map(({ content }) => content)
    .filter(({ type }) => type !== 'text');
  prependToDraft(chatId, {
    text: getPromptText(messages),
    attachments: createAttachments(name, nonTextContents),
  });
}

export async function readResource(
  { serverId, name, uri }: Extract<MentionItem, { kind: 'resource' }>,
  values: ArgumentValues,
): Promise<DraftAttachment[]> {
  const contents = await invoke('servers.readResource', { id: serverId, uri, values });
  if (contents.length === 0) throw createRejection(name, 'empty', 'is empty');
  const valueList = Object.values(values).join(', ');
  return createAttachments(valueList ? `${name} (${valueList})` : name, contents);
}
