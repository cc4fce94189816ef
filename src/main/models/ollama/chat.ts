import type { ChatRequest, ChatResponse } from 'ollama/browser';
import { AppError, type ErrorInfo } from '../../../shared/errors.ts';
import type { Host } from '../../../shared/models.ts';
import type { ModelEvent, ModelRequest } from '../model.ts';
import { createCallEvent, omitImageData } from '../wire-format.ts';
import { sendStreamingRequest } from './client.ts';
import { DroppedCallDetector } from './dropped-call-detector.ts';
import { buildChatBody, type ChatSetup } from './request.ts';

type Chunk = Partial<ChatResponse> & { prompt_eval_cached_count?: number };

const DROPPED_CALL_ERROR: ErrorInfo = {
  code: 'bad-call',
  message: 'The model wrote a call that Ollama could not read and dropped.',
  remedy: 'retry',
};

export async function* streamChat(
  host: Host,
  setup: ChatSetup,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  yield { type: 'sent', body: buildChatBody(setup, omitImageData(request)) };
  const body = buildChatBody(setup, request) as unknown as ChatRequest & { stream: true };
  const context = { host, signal, model: body.model };
  // Cloud models and gpt-oss count tokens that they do not stream.
  const { cloudHosted, alwaysThinks } = setup.metadata;
  const mayDropCall = request.tools && !request.format && !cloudHosted && !alwaysThinks;
  const detector = mayDropCall ? new DroppedCallDetector() : undefined;
  for await (const chunk of sendStreamingRequest(context, (client) => client.chat(body))) {
    signal.throwIfAborted();
    for (const event of parseChunk(chunk)) {
      if (detector?.observe(event)) throw new AppError(DROPPED_CALL_ERROR);
      yield event;
    }
  }
}

function* parseChunk(chunk: Chunk): Generator<ModelEvent> {
  const { message } = chunk;
  if (message?.thinking) yield { type: 'thinking', text: message.thinking };
  if (message?.content) yield { type: 'text', text: message.content };
  for (const call of message?.tool_calls ?? []) {
    yield createCallEvent(call.function?.name ?? '', call.function?.arguments);
  }
  if (!chunk.done) return;
  yield {
    type: 'done',
    reason: chunk.done_reason === 'length' ? 'length' : 'stop',
    usage: {
      promptTokens: chunk.prompt_eval_count,
      cachedTokens: chunk.prompt_eval_cached_count,
      completionTokens: chunk.eval_count,
      promptMs: toMilliseconds(chunk.prompt_eval_duration),
      completionMs: toMilliseconds(chunk.eval_duration),
    },
  };
}

function toMilliseconds(nanoseconds: number | undefined): number | undefined {
  return nanoseconds === undefined ? undefined : nanoseconds / 1e6;
}
