import type { Ollama } from 'ollama/browser';
import { AppError } from '../../../shared/errors.ts';
import type { Host } from '../../../shared/models.ts';
import { parseOllamaUrl } from '../host-url.ts';
import {
  createConnectionClosedError,
  createInvalidHostError,
  classifyHttpError,
} from '../host-errors.ts';
import { abortOnReturn, fetchFromHost } from '../http.ts';

export interface RequestContext {
  host: Host;
  signal: AbortSignal;
  /** The requested model, for error messages. */
  model?: string;
}

export async function sendRequest<Body>(
  context: RequestContext,
  send: (client: Ollama) => Promise<Body>,
): Promise<Body> {
  try {
    return await send(await createClient(context));
  } catch (error) {
    throw toAppError(error, context);
  }
}

export async function* sendStreamingRequest<Chunk>(
  context: RequestContext,
  send: (client: Ollama) => Promise<AsyncIterable<Chunk>>,
): AsyncGenerator<Chunk> {
  try {
    yield* abortOnReturn(context.signal, async function* (signal) {
      yield* await send(await createClient({ ...context, signal }));
    });
  } catch (error) {
    throw toAppError(error, context);
  }
}

/**
 * The library accepts no signal, so each request gets a client whose fetch adds `signal`. The
 * library's Node entry point is avoided: it uploads any file whose path is passed as an image.
 */
async function createClient({ host, signal, model }: RequestContext): Promise<Ollama> {
  const { Ollama } = await import('ollama/browser');
  return new Ollama({
    host: parseOllamaUrl(host.url),
    fetch: async (url, init) => {
      const request = { method: init?.method, body: init?.body as string | undefined, signal };
      const response = await fetchFromHost(host, url as string, request);
      if (response.ok) return response;
      throw classifyHttpError(host, {
        text: await response.text(),
        status: response.status,
        model,
      });
    },
  });
}

function toAppError(error: unknown, { host, signal, model }: RequestContext): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof AppError || !(error instanceof Error)) return error;
  if (error instanceof SyntaxError) return createInvalidHostError(host);
  const isConnectionClosed = 'code' in error || error.message.startsWith('Did not receive done');
  return isConnectionClosed
    ? createConnectionClosedError(host, error)
    : classifyHttpError(host, { text: error.message, model });
}
