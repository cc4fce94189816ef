import type { Part, PartChange } from './messages.ts';

export function applyPartChange(parts: readonly Part[], change: PartChange): Part[] {
  const next = [...parts];
  const current = parts[change.index];
  if (change.type === 'put') next[change.index] = change.part;
  else if (current && 'text' in current) {
    next[change.index] = { ...current, text: current.text + change.text };
  }
  return next;
}

/** What was typed or answered, without thinking, calls or attachments. */
export function getPlainText(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}
