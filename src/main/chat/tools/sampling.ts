import type { PromptMessage, SamplingRequest } from '../../../shared/servers.ts';
import type { ChatModel, ModelMessage } from '../../models/model.ts';

/** Answers a server's request with the chat's model. The model gets no history and no tools. */
export async function runSampling(
  model: ChatModel,
  request: SamplingRequest,
  signal: AbortSignal,
): Promise<{ model: string; text: string }> {
  const messages = request.messages.map((message) => toModelMessage(message, model));
  if (request.systemPrompt) messages.unshift({ role: 'system', text: request.systemPrompt });
  let text = '';
  const events = model.stream({ messages, maxTokens: request.maxTokens, think: false }, signal);
  for await (const event of events) {
    if (event.type === 'text') text += event.text;
  }
  return { model: model.info.name, text };
}

function toModelMessage({ role, content }: PromptMessage, model: ChatModel): ModelMessage {
  if (content.type === 'text') return { role, text: content.text };
  if (content.type === 'link') return { role, text: content.uri };
  if (content.type === 'image' && role === 'user' && model.info.vision) {
    return { role, text: '', images: [content] };
  }
  return { role, text: `[${content.mimeType} content that this model cannot take]` };
}
