import { AppError, toErrorInfo } from '../../shared/errors.ts';
import { IdleTimeout } from '../async/idle-timeout.ts';
import { sendHttpRequest } from './http-client.ts';
import { getProxyHint } from './proxy.ts';

interface FetchOptions {
  /** The maximum size of the body. */
  megabytes: number;
  /** The idle timeout: the longest time without receiving data. */
  timeoutMs: number;
  onBytes?: (receivedBytes: number, totalBytes: number | undefined) => void;
}

function createFetchError(message: string, detail?: string): AppError {
  return new AppError({ code: 'fetch-failed', message, remedy: 'retry', detail });
}

/** Streams the body of a GET response. Throws `signal.reason` or an `AppError` that names the host. */
export async function* fetchBody(
  url: URL,
  { megabytes, timeoutMs, onBytes }: FetchOptions,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  using timeout = new IdleTimeout(timeoutMs, signal, () =>
    createFetchError(`${url.host} did not answer for ${timeoutMs / 1000} seconds.`),
  );
  try {
    const response = await sendHttpRequest(url, { signal: timeout.signal });
    if (!response.ok || !response.body) {
      throw createFetchError(`${url.host} answered with HTTP status ${response.status}.`);
    }
    const totalBytes = Number(response.headers.get('content-length')) || undefined;
    let receivedBytes = 0;
    for await (const chunk of response.body) {
      receivedBytes += chunk.length;
      if (receivedBytes > megabytes * 2 ** 20) {
        throw createFetchError(`${url.host} sent more than ${megabytes} MB.`);
      }
      timeout.reset();
      onBytes?.(receivedBytes, totalBytes);
      yield chunk;
    }
  } catch (error) {
    timeout.signal.throwIfAborted();
    if (error instanceof AppError) throw error;
    const message = `The connection to ${url.host} failed.${getProxyHint(url)}`;
    throw createFetchError(message, toErrorInfo(error).message);
  } finally {
    // Closes the connection if the body was not read to its end.
    timeout.abort();
  }
}
