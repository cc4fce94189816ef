import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** The fake model's response to one request. A string is shorthand for `{ text }`. */
export interface FakeReply {
  /** A string streams word by word; an array gives the chunks. */
  text?: string | string[];
  thinking?: string | string[];
  calls?: { name?: string; arguments?: unknown }[];
  /** Milliseconds between chunks. */
  pace?: number;
  /** Nothing is sent, not even headers, until this settles: a model that is loading. */
  wait?: Promise<unknown>;
  /** The reply stays open after its content until this settles. */
  hold?: Promise<unknown>;
  /** `die` drops the connection after the content; `silence` closes it with no last chunk. */
  end?: 'stop' | 'length' | 'die' | 'silence';
  /** With `status`, an HTTP error; without, an error inside the stream, after the content. */
  error?: string;
  status?: number;
  headers?: Record<string, string>;
  promptTokens?: number;
  /** Tokens that Ollama counts but does not stream, as when it drops a call. */
  swallowedTokens?: number;
}

/** For `wait` and `hold`: a promise with an `open()` that resolves it. */
export function createGate() {
  const { promise, resolve } = Promise.withResolvers<void>();
  return Object.assign(promise, { open: resolve });
}

/** Returns the queued replies in order, and then the one set with `otherwise`. */
export function createReplyQueue() {
  const queue = [];
  let otherwise = 'OK.';
  return {
    /** Each is a reply, or a function from the request's body to one. */
    reply: (...replies) => void queue.push(...replies),
    /** The reply, or function, for requests that find the queue empty. */
    otherwise: (reply) => void (otherwise = reply),
    async next(body): Promise<FakeReply> {
      const entry = queue.shift() ?? otherwise;
      const reply = typeof entry === 'function' ? await entry(body) : entry;
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
}

export function splitIntoChunks(text: string | string[] = []) {
  return Array.isArray(text) ? text : (text.match(/\s*\S+\s*|\s+/g) ?? []);
}

/** Counts one token per four bytes, and a fixed number per image. */
export function countTokens({ messages, tools = [] }) {
  const text = JSON.stringify([messages, tools], (key, value) =>
    key === 'images' || key === 'image_url' ? 'x'.repeat(1000) : value,
  );
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export function sendJson(response, status, value, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(value));
}

/** Streams `chunks` and then `last`, according to `reply.pace` and `reply.end`. */
export async function streamReply(response, reply: FakeReply, { chunks, last, error }) {
  for (const chunk of chunks) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(chunk, resolve));
    if (reply.pace) await sleep(reply.pace);
  }
  await reply.hold;
  if (reply.end === 'die') response.socket?.destroySoon();
  else if (reply.end === 'silence') response.end();
  else response.end(reply.error ? error : last);
}

/** A loopback server for `routes`, by "METHOD /path", that can stop and start on one port. */
export async function startHost(routes, { port = 0, apiKey = '' } = {}) {
  /** Every request; `aborted` is true if its connection closed before the response was complete. */
  const log = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const route = `${request.method} ${request.url}`;
    const entry = { route, headers: request.headers, body, aborted: false };
    log.push(entry);
    response.on('close', () => (entry.aborted = !response.writableFinished));
    const { authorization } = request.headers;
    if (apiKey && authorization !== `Bearer ${apiKey}`) {
      return sendJson(response, 401, { error: { message: `Incorrect key: ${authorization}` } });
    }
    if (!routes[route]) return response.writeHead(404).end('404 page not found');
    await routes[route](body, response);
  });

  async function start() {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    port = server.address().port;
  }

  async function stop() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }

  await start();
  return { url: `http://127.0.0.1:${port}`, log, start, stop, close: stop };
}
