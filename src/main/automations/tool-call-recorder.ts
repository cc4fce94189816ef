import type { Events, Listeners } from '../../shared/api.ts';
import type { ToolCallSpan } from './triggers/directory-trigger.ts';

/** Records when each tool call of a chat runs. The returned function stops and returns the calls. */
export function recordToolCalls(events: Listeners, chatId: string): () => ToolCallSpan[] {
  const spansById = new Map<string, ToolCallSpan>();
  const onPartChange = ({ chatId: sourceId, change }: Events['message.part']): void => {
    if (sourceId !== chatId || change.type !== 'put' || change.part.type !== 'call') return;
    const { id, state } = change.part;
    const span = spansById.get(id);
    const now = Date.now();
    if (span) span.endedAt = now;
    else if (state === 'running') {
      const argumentsJson = JSON.stringify(change.part.arguments);
      spansById.set(id, { argumentsJson, startedAt: now, endedAt: now });
    }
  };
  events.on('message.part', onPartChange);
  return () => {
    events.off('message.part', onPartChange);
    return [...spansById.values()];
  };
}
