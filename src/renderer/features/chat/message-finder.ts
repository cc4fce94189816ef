import type { Message } from '../../../shared/messages.ts';
import { getPlainText } from '../../../shared/parts.ts';
import { normalizeForSearch } from '../../../shared/search-normalization.ts';
import { invoke } from '../../api.ts';
import { getRenderedText } from '../../ui/markdown/rendered-text.ts';

/** Small enough that parsing one batch does not delay typing. */
const BATCH_SIZE = 50;

/** Returns those of `messageIds` whose displayed text contains `query`. */
type FindMessages = (messageIds: string[], query: string, signal: AbortSignal) => Promise<string[]>;

/** Searches messages whether or not they are rendered, and caches their text between queries. */
export function createMessageFinder(rendersMarkdown: boolean): FindMessages {
  const texts = new Map<string, string>();

  function cacheText({ id, role, parts }: Message): void {
    const text = getPlainText(parts);
    const isMarkdown = rendersMarkdown && role === 'assistant';
    texts.set(id, normalizeForSearch(isMarkdown ? getRenderedText(text) : text));
  }

  return async (messageIds, query, signal) => {
    const normalizedQuery = normalizeForSearch(query);
    if (normalizedQuery === '') return [];
    // Only the last message of a branch can still change.
    const staleIds = messageIds.filter((id) => !texts.has(id) || id === messageIds.at(-1));
    for (let start = 0; start < staleIds.length && !signal.aborted; start += BATCH_SIZE) {
      const ids = staleIds.slice(start, start + BATCH_SIZE);
      for (const message of await invoke('chats.messages', { ids })) cacheText(message);
    }
    return messageIds.filter((id) => texts.get(id)?.includes(normalizedQuery));
  };
}
