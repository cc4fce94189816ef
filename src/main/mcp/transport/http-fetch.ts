import type { FetchLike } from '@modelcontextprotocol/client';
import { AppError } from '../../../shared/errors.ts';
import { sendHttpRequest } from '../../net/http-client.ts';
import { LineReader } from './line-reader.ts';
import { createOversizeResponse, formatSizeLimitMessage } from './oversized-message.ts';

/** Returns the JSON to pass on instead of a body or an event's data, or undefined to keep it. */
type ReplaceMessage = (chunks: Buffer[]) => Promise<string | undefined>;

/** A fetch for the SDK that buffers no message larger than `maxBytes`. */
export function createFetch(maxBytes: number, replaceMessage?: ReplaceMessage): FetchLike {
  return async (url, init) => {
    const { status, headers, body } = await sendHttpRequest(url, init);
    const isEventStream = headers.get('content-type')?.startsWith('text/event-stream');
    const createTransform = isEventStream ? createEventTransform : createBodyTransform;
    const limitedBody = body?.pipeThrough(createTransform(maxBytes, replaceMessage));
    return new Response(limitedBody, { status, headers });
  };
}

function createBodyTransform(
  maxBytes: number,
  replaceMessage?: ReplaceMessage,
): TransformStream<Uint8Array, Uint8Array> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  return new TransformStream({
    transform(chunk) {
      chunks.push(toBuffer(chunk));
      byteCount += chunk.length;
      if (byteCount <= maxBytes) return;
      throw new AppError({ code: 'server-error', message: formatSizeLimitMessage(maxBytes) });
    },
    async flush(controller) {
      const json = await replaceMessage?.(chunks);
      controller.enqueue(json ? Buffer.from(json) : Buffer.concat(chunks));
    },
  });
}

/** An oversized event is replaced without ending the stream, which other calls may share. */
function createEventTransform(
  maxBytes: number,
  replaceMessage?: ReplaceMessage,
): TransformStream<Uint8Array, Uint8Array> {
  const lines: Buffer[][] = [];
  const reader = new LineReader(maxBytes, {
    onLine: (chunks) => lines.push(chunks),
    onOverflow(head, tail) {
      const errorResponse = createOversizeResponse(head, tail, maxBytes);
      if (errorResponse) lines.push([Buffer.from(`data: ${JSON.stringify(errorResponse)}`)]);
    },
  });
  return new TransformStream({
    async transform(chunk, controller) {
      reader.push(toBuffer(chunk));
      for (const chunks of lines.splice(0)) {
        const json = await replaceMessage?.(chunks);
        const line = json ? [Buffer.from(`data: ${json}`)] : chunks;
        controller.enqueue(Buffer.concat([...line, Buffer.from('\n')]));
      }
    },
  });
}

function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
