import { AsyncLocalStorage } from 'node:async_hooks';
import type { RequestOptions } from '@modelcontextprotocol/client';
import { AppError } from '../../../shared/errors.ts';
import type { Elicitation, ElicitationAnswer, SamplingRequest } from '../../../shared/servers.ts';
import type { Progress } from '../../../shared/tools.ts';
import { IdleTimeout } from '../../async/idle-timeout.ts';
import { raceWithAbort } from '../../async/race-with-abort.ts';
import { throttle } from '../../async/throttle.ts';
import { formatDuration, MAX_TIMEOUT_MS } from '../limits.ts';

const PROGRESS_INTERVAL_MS = 100;

/** The `signal` of `elicit` and `sample` aborts when their response is no longer needed. */
export interface RequestCallbacks {
  signal: AbortSignal;
  /** Requests with the same `caller`, such as the calls of one reply, share their user and model. */
  caller?: unknown;
  onProgress?: (progress: Progress) => void;
  elicit?: (request: Elicitation, signal: AbortSignal) => Promise<ElicitationAnswer>;
  sample?: (
    request: SamplingRequest,
    signal: AbortSignal,
  ) => Promise<{ model: string; text: string }>;
}

/** Returns undefined if `callbacks` cannot handle the server's request. */
type InputHandler<Response> = (
  callbacks: RequestCallbacks,
  signal: AbortSignal,
  isAmbiguous: boolean,
) => Promise<Response> | undefined;

interface PendingRequest {
  callbacks: RequestCallbacks;
  timeout: IdleTimeout;
  /** Aborts when the request has settled. */
  settledSignal: AbortSignal;
}

/** Times out the requests of one connection, and routes the server's input requests to them. */
export class PendingRequests {
  readonly #timeoutMs: number;
  readonly #requests = new Set<PendingRequest>();
  /**
   * Set if an input request arrives in a request's result (protocol 2026-07-28) or on its HTTP
   * response stream. On a shared stream, nothing links an input request to the request it serves.
   */
  readonly #currentRequest = new AsyncLocalStorage<PendingRequest>();

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Rejects with the reason of `callbacks.signal` when that aborts. */
  async run<Value>(
    callbacks: RequestCallbacks,
    send: (options: RequestOptions) => Promise<Value>,
  ): Promise<Value> {
    callbacks.signal.throwIfAborted();
    using timeout = new IdleTimeout(this.#timeoutMs, callbacks.signal, () =>
      createTimeoutError(this.#timeoutMs),
    );
    const settled = new AbortController();
    const request = { callbacks, timeout, settledSignal: settled.signal };
    const reportProgress = throttle(PROGRESS_INTERVAL_MS, (progress: Progress) => {
      if (this.#requests.has(request)) callbacks.onProgress?.(progress);
    });
    this.#requests.add(request);
    try {
      return await this.#currentRequest.run(request, send, {
        signal: timeout.signal,
        timeout: MAX_TIMEOUT_MS,
        onprogress: ({ progress, total, message }) => {
          timeout.reset();
          reportProgress({ done: progress, total, message });
        },
      });
    } catch (error) {
      // The SDK reports a cancellation as a timeout.
      throw timeout.signal.aborted ? timeout.signal.reason : error;
    } finally {
      this.#requests.delete(request);
      settled.abort();
    }
  }

  /**
   * Passes a server's input request to the caller that it serves, and pauses that caller's timeout.
   * If that could be any of several callers, each gets it with `isAmbiguous`, so that the user
   * chooses: the first response wins. Resolves to undefined if no caller handles it.
   */
  async requestInput<Response>(
    cancelSignal: AbortSignal,
    handler: InputHandler<Response>,
  ): Promise<Response | undefined> {
    const currentRequest = this.#currentRequest.getStore();
    const candidates = [...this.#requests].filter(
      (request) => !currentRequest || request === currentRequest,
    );
    const groups = Map.groupBy(candidates, ({ callbacks }) => callbacks.caller ?? callbacks);
    using disposables = new DisposableStack();
    for (const { timeout } of candidates) disposables.use(timeout.pause());
    const answered = disposables.adopt(new AbortController(), (controller) => controller.abort());

    const responses = [...groups.values()].flatMap((requests) => {
      const signal = AbortSignal.any([cancelSignal, answered.signal, abortWhenSettled(requests)]);
      const response = requests[0] && handler(requests[0].callbacks, signal, groups.size > 1);
      return response ? [raceWithAbort(response, signal)] : [];
    });
    if (responses.length === 0) return undefined;
    return await Promise.any(responses).catch((error: AggregateError) =>
      Promise.reject(error.errors[0]),
    );
  }
}

/** Returns a signal that aborts once all of `requests` have settled. */
function abortWhenSettled(requests: PendingRequest[]): AbortSignal {
  const controller = new AbortController();
  for (const { settledSignal } of requests) {
    settledSignal.addEventListener('abort', () => {
      if (requests.every((request) => request.settledSignal.aborted)) controller.abort();
    });
  }
  return controller.signal;
}

function createTimeoutError(timeoutMs: number): AppError {
  const message = `The server gave no answer and no progress for ${formatDuration(timeoutMs)}, so the request was cancelled.`;
  return new AppError({ code: 'request-timeout', message, remedy: 'retry' });
}
