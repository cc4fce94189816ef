import { AppError } from '../../shared/errors.ts';
import { isUrlIncomplete } from '../../shared/host-secrets.ts';
import type { Host } from '../../shared/models.ts';
import { sendHttpRequest } from '../net/http-client.ts';
import { createUnreachableError } from './host-errors.ts';

export interface HostRequest {
  method?: string;
  /** JSON text. */
  body?: string;
  signal: AbortSignal;
}

/** Does not follow redirects, which could send a prompt to another computer unnoticed. */
export async function fetchFromHost(
  host: Host,
  url: string,
  request: HostRequest,
): Promise<Response> {
  if (isUrlIncomplete(host.url)) {
    const message = `The address of ${host.name} lacks its secret part; type the complete address.`;
    throw new AppError({ code: 'bad-address', message, remedy: 'edit-host' });
  }
  const headers = {
    'content-type': 'application/json',
    ...(host.apiKey && { authorization: `Bearer ${host.apiKey}` }),
  };
  try {
    return await sendHttpRequest(url, { ...request, headers, redirect: 'manual' });
  } catch (error) {
    request.signal.throwIfAborted();
    if (error instanceof AppError) throw error;
    throw createUnreachableError(host, error);
  }
}

/** Aborts the request when the consumer stops iterating, so that the host stops generating. */
export async function* abortOnReturn<Item>(
  signal: AbortSignal,
  stream: (signal: AbortSignal) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const controller = new AbortController();
  try {
    yield* stream(AbortSignal.any([signal, controller.signal]));
  } finally {
    controller.abort();
  }
}
