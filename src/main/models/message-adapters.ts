import type { ModelImage, ModelMessage } from './model.ts';

/** Rewrites a conversation for a host or chat template that rejects it in its usual form. */
export interface MessageAdapter {
  /** Matches the host errors that this adapter may fix. */
  pattern: RegExp;
  adapt: (messages: ModelMessage[]) => ModelMessage[];
  /** Shown to the user whenever `adapt` changes a request. */
  notice?: string;
}

const ROLE_ORDER_ERROR = /roles must alternate|unexpected role|only user\b.{1,30}roles/i;
const SYSTEM_ROLE_ERROR =
  /system (role|messages?) (is |are )?not supported|not support (the )?.?system|developer instruction is not enabled/i;
/** Every host with vision decodes these. */
const PORTABLE_IMAGE_TYPES = new Set(['image/png', 'image/jpeg']);

/**
 * Applied in this order. A template reports a tool or system message that it cannot render as a
 * wrong order of roles, so three adapters match that error; the least invasive is tried first.
 */
export const MESSAGE_ADAPTERS: MessageAdapter[] = [
  {
    pattern:
      /failed to (load|decode) image|must be a base64 encoded image|loaded image state|unsupported image|image: unknown format|webp/i,
    adapt: omitUnportableImages,
    notice: 'An image was left out, because this host reads only PNG and JPEG.',
  },
  {
    pattern:
      /^(?=.*\breasoning(_content)?\b)(?=.*\bmessages\b)(?=.*(unsupported|not permitted|unknown))/is,
    adapt: omitThinking,
  },
  { pattern: ROLE_ORDER_ERROR, adapt: alternateRoles },
  { pattern: ROLE_ORDER_ERROR, adapt: inlineToolMessages },
  {
    pattern: new RegExp(`${SYSTEM_ROLE_ERROR.source}|${ROLE_ORDER_ERROR.source}`, 'i'),
    adapt: inlineSystemMessages,
  },
];

/** Moves the images of consecutive tool results into a user message that follows them. */
export function moveToolImages(messages: ModelMessage[]): ModelMessage[] {
  const pendingImages: ModelImage[] = [];
  return messages.flatMap((message, index): ModelMessage[] => {
    if (message.role !== 'tool') return [message];
    const { images = [], ...result } = message;
    pendingImages.push(...images);
    if (pendingImages.length === 0 || messages[index + 1]?.role === 'tool') return [result];
    const text = 'The images from the tool results:';
    return [result, { role: 'user', text, images: pendingImages.splice(0) }];
  });
}

function omitUnportableImages(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    if (!('images' in message) || !message.images) return message;
    const images = message.images.filter(({ mimeType }) => PORTABLE_IMAGE_TYPES.has(mimeType));
    if (images.length === message.images.length) return message;
    const note = '[An image was omitted because of its format. You cannot see it.]';
    return { ...message, images, text: joinTexts(message.text, note) };
  });
}

function omitThinking(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) =>
    message.role === 'assistant' && message.thinking ? { ...message, thinking: '' } : message,
  );
}

/** Makes user and assistant turns alternate, starting with the user. Calls stay native. */
function alternateRoles(messages: ModelMessage[]): ModelMessage[] {
  const merged = mergeAdjacentMessages(moveToolImages(messages));
  return merged.flatMap((message, index): ModelMessage[] => {
    const previousRole = merged[index - 1]?.role ?? 'system';
    if (message.role === 'user' && previousRole === 'tool') {
      return [{ role: 'assistant', text: 'I have the tool results.' }, message];
    }
    if (message.role === 'assistant' && previousRole === 'system') {
      return [{ role: 'user', text: 'Continue.' }, message];
    }
    return [message];
  });
}

function inlineToolMessages(messages: ModelMessage[]): ModelMessage[] {
  const inlined = messages.map((message): ModelMessage => {
    if (message.role === 'tool') {
      const text = `Result of ${message.name}:\n${message.text}`;
      return { role: 'user', text, images: message.images };
    }
    if (message.role !== 'assistant' || !message.calls?.length) return message;
    const calls = message.calls.map(({ id: _id, ...call }) => JSON.stringify(call));
    return { role: 'assistant', text: joinTexts(message.text, ...calls) };
  });
  return mergeAdjacentMessages(inlined);
}

function inlineSystemMessages(messages: ModelMessage[]): ModelMessage[] {
  return mergeAdjacentMessages(
    messages.map((message) => (message.role === 'system' ? { ...message, role: 'user' } : message)),
  );
}

function mergeAdjacentMessages(messages: ModelMessage[]): ModelMessage[] {
  const merged: ModelMessage[] = [];
  for (const message of messages) {
    const previous = merged.at(-1);
    const text = joinTexts(previous?.text, message.text);
    if (previous?.role === 'user' && message.role === 'user') {
      const images = [...(previous.images ?? []), ...(message.images ?? [])];
      merged.splice(-1, 1, { role: 'user', text, images });
    } else if (previous?.role === message.role && message.role !== 'tool') {
      // Results follow their calls, so `previous` has no calls to keep.
      merged.splice(-1, 1, { ...message, text });
    } else {
      merged.push(message);
    }
  }
  return merged;
}

function joinTexts(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}
