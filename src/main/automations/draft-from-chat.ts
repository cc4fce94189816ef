import type { AutomationDraft } from '../../shared/automations.ts';
import { getPlainText } from '../../shared/parts.ts';
import type { Store } from '../store/store.ts';

/** Copies the title, the options and the user's messages of the chat's current branch. */
export async function createDraftFromChat(store: Store, chatId: string): Promise<AutomationDraft> {
  const { title, options, leafId } = store.chats.get(chatId);
  const prompts = (await store.branches.read(chatId, leafId))
    .filter(({ role }) => role === 'user')
    .map(({ parts }) => getPlainText(parts))
    .filter(Boolean);
  return {
    name: title,
    enabled: true,
    // The chat's options may differ from the profile that they were copied from.
    options: { ...options, profileId: undefined },
    prompts: prompts.length > 0 ? prompts : [''],
    trigger: { kind: 'manual' },
  };
}
