import { isDeepStrictEqual } from 'node:util';
import { AppError, toErrorInfo } from '../../shared/errors.ts';
import { MESSAGE_ADAPTERS, type MessageAdapter } from './message-adapters.ts';
import type { ChatModel, ModelEvent, ModelMessage } from './model.ts';

type StreamFunction = ChatModel['stream'];

/**
 * Adds the workarounds that both providers need. A request whose messages the host rejects is sent
 * again with one more adapter. Adapters that led to a response are added to `knownAdapters`, and
 * apply to later requests from the start.
 */
export function withCompatibility(
  stream: StreamFunction,
  knownAdapters: Set<MessageAdapter>,
): StreamFunction {
  return async function* (request, signal) {
    const adapters = new Set(knownAdapters);
    for (;;) {
      const { messages, notices } = applyAdapters(request.messages, adapters);
      let isAccepted = false;
      try {
        const events = stream({ ...request, messages }, signal);
        for await (const event of request.format ? recoverJsonFromThinking(events) : events) {
          if (event.type !== 'sent' && !isAccepted) {
            isAccepted = true;
            for (const adapter of adapters) knownAdapters.add(adapter);
            for (const text of notices) yield { type: 'notice', text };
          }
          yield event;
        }
        return;
      } catch (error) {
        if (isAccepted || signal.aborted) throw error;
        const errorInfo = toErrorInfo(error);
        const nextAdapter = MESSAGE_ADAPTERS.find(
          (adapter) =>
            !adapters.has(adapter) &&
            adapter.pattern.test(errorInfo.detail ?? '') &&
            !isDeepStrictEqual(adapter.adapt(messages), messages),
        );
        if (nextAdapter) adapters.add(nextAdapter);
        // Hosts reject a `format` in many wordings. If it was not the cause, the caller's next
        // request, without `format`, reports the same message.
        else if (request.format && errorInfo.code === 'request-refused') {
          throw new AppError({ ...errorInfo, code: 'schema-refused' });
        } else throw error;
      }
    }
  };
}

function applyAdapters(
  original: ModelMessage[],
  adapters: Set<MessageAdapter>,
): { messages: ModelMessage[]; notices: string[] } {
  let messages = original;
  const notices: string[] = [];
  for (const { adapt, notice } of MESSAGE_ADAPTERS.filter((adapter) => adapters.has(adapter))) {
    const adapted = adapt(messages);
    if (notice && !isDeepStrictEqual(adapted, messages)) notices.push(notice);
    messages = adapted;
  }
  return { messages, notices };
}

/**
 * When a chat template opens a thinking block, some hosts report constrained JSON as thinking.
 * Thinking that starts with `{` is therefore buffered, and becomes text if nothing else follows.
 */
async function* recoverJsonFromThinking(
  events: AsyncIterable<ModelEvent>,
): AsyncGenerator<ModelEvent> {
  let buffer = '';
  let isBuffering = true;
  for await (const event of events) {
    if (!isBuffering || event.type === 'sent') {
      yield event;
      continue;
    }
    if (event.type === 'thinking' && /^\s*(\{|$)/.test(buffer + event.text)) {
      buffer += event.text;
      continue;
    }
    if (event.type === 'text' && event.text.trim() === '') continue;
    isBuffering = false;
    if (buffer) yield { type: event.type === 'done' ? 'text' : 'thinking', text: buffer };
    yield event;
  }
}
