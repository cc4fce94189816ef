import type { Readable } from 'node:stream';
import { raceWithAbort } from '../async/race-with-abort.ts';

const MAX_REDIRECT_COUNT = 20;
const NULL_BODY_STATUSES = [204, 205, 304];

/**
 * The one HTTP client. It has the signature of `fetch`, but it:
 * - goes through the proxy that `resolveProxy` selects;
 * - never times out a response (`fetch` does after five minutes, which a model on a CPU can exceed);
 * - connects to any port (`fetch` blocks 6000, 10080 and others);
 * - rejects with the underlying error, not with a generic `TypeError`.
 */
export async function sendHttpRequest(
  url: string | URL,
  init: RequestInit = {},
): Promise<Response> {
  const { signal, ...requestInit } = init;
  const request = new Request(url, requestInit);
  const { origin, pathname, search } = new URL(url);
  // Imported here so that undici is not loaded before the window is drawn.
  const { dispatcher } = await import('./dispatcher.ts');
  const options = {
    origin,
    path: pathname + search,
    method: request.method,
    headers: { accept: '*/*', 'user-agent': 'Satchel', ...Object.fromEntries(request.headers) },
    body: request.body && Buffer.from(await request.arrayBuffer()),
    maxRedirections: request.redirect === 'follow' ? MAX_REDIRECT_COUNT : 0,
    headersTimeout: 0,
    bodyTimeout: 0,
    signal,
  };
  const pendingResponse = dispatcher.request(options);
  // undici does not react to the signal until it has connected.
  const response = await (signal ? raceWithAbort(pendingResponse, signal) : pendingResponse);
  const headers = Object.entries(response.headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const status = response.statusCode;
  const body = NULL_BODY_STATUSES.includes(status) ? null : toWebStream(response.body);
  return new Response(body, { status, headers });
}

/** `Readable.toWeb` can throw an uncaught error when it is cancelled while data is flowing. */
function toWebStream(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}
