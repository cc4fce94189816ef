import { addAbortListener } from 'node:events';

/**
 * Aborts `signal` with `createError()` after `timeoutMs` without a call of `reset`, and with the
 * reason of `parentSignal` when that aborts. Unlike `AbortSignal.any`, it leaves nothing attached to
 * a long-lived `parentSignal` once disposed.
 */
export class IdleTimeout implements Disposable {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #createError: () => Error;
  readonly #parentListener: Disposable;
  #timeoutMs: number;
  #timer?: NodeJS.Timeout;
  #pauseCount = 0;

  constructor(timeoutMs: number, parentSignal: AbortSignal, createError: () => Error) {
    this.#timeoutMs = timeoutMs;
    this.#createError = createError;
    if (parentSignal.aborted) this.abort(parentSignal.reason);
    this.#parentListener = addAbortListener(parentSignal, () => this.abort(parentSignal.reason));
    this.reset();
  }

  /** Restarts the countdown. `timeoutMs` also applies to later countdowns. */
  reset(timeoutMs = this.#timeoutMs): void {
    this.#timeoutMs = timeoutMs;
    clearTimeout(this.#timer);
    if (this.#pauseCount > 0) return;
    this.#timer = setTimeout(() => this.abort(this.#createError()), timeoutMs);
  }

  /** Stops the countdown. It restarts when every pause has been disposed. */
  pause(): Disposable {
    this.#pauseCount++;
    clearTimeout(this.#timer);
    return {
      [Symbol.dispose]: () => {
        this.#pauseCount--;
        this.reset();
      },
    };
  }

  abort(reason?: unknown): void {
    this.#controller.abort(reason);
  }

  /** Stops the countdown permanently, without aborting `signal`. */
  [Symbol.dispose](): void {
    this.pause();
    this.#parentListener[Symbol.dispose]();
  }
}
