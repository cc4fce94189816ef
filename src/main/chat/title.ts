import type { UserPart } from '../../shared/messages.ts';
import { getPlainText } from '../../shared/parts.ts';

const MAX_LENGTH = 60;

/** Uses the first words, because a model request would take seconds and evict the chat's cache. */
export function getTitle(parts: UserPart[]): string {
  const attachment = parts.find((part) => part.type === 'attachment');
  const prefix = getPlainText(parts)
    .trimStart()
    .slice(0, MAX_LENGTH * 10);
  const text = prefix.replaceAll(/\s+/g, ' ').trim() || attachment?.name || 'New chat';
  const graphemes = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  if (graphemes.length <= MAX_LENGTH) return text;
  const truncated = graphemes.slice(0, MAX_LENGTH).join('');
  return `${truncated.replace(/ \S{0,15}$/, '')}…`;
}
