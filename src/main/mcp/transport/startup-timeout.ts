import { AppError } from '../../../shared/errors.ts';
import { IdleTimeout } from '../../async/idle-timeout.ts';
import type { ConnectContext } from './connection.ts';
import type { PackageRunner } from './package-runners.ts';

/** The end of an interactive prompt, such as "Continue? [y/N]" or "Password:". */
const PROMPT_END = /[?:>\])]$/;
/** Checks per startup timeout. A prompt ends the startup when two successive checks see it. */
const PROMPT_CHECK_COUNT = 6;

/** Aborts a startup that is idle, waits at a prompt or cannot reach its package registry. */
export class StartupTimeout implements Disposable {
  /** Its reason is an `AppError` only if the cause is known. */
  readonly signal: AbortSignal;
  readonly #timeout: IdleTimeout;
  readonly #context: ConnectContext;
  readonly #promptTimer: NodeJS.Timeout;
  #runner?: PackageRunner;
  #isDownloading = false;

  constructor(
    runner: PackageRunner | undefined,
    context: ConnectContext,
    getPartialLine: () => string,
  ) {
    const { startupTimeoutMs } = context.limits;
    this.#runner = runner;
    this.#context = context;
    this.#timeout = new IdleTimeout(
      startupTimeoutMs,
      context.signal,
      () => new Error('The handshake timed out.'),
    );
    this.signal = this.#timeout.signal;
    let previousLine = '';
    this.#promptTimer = setInterval(() => {
      const line = getPartialLine();
      if (line === previousLine && PROMPT_END.test(line)) this.#timeout.abort();
      previousLine = line;
    }, startupTimeoutMs / PROMPT_CHECK_COUNT);
  }

  /** A line that reports a download extends the timeout to `downloadTimeoutMs`. */
  handleOutput(line: string): void {
    const download = this.#runner?.downloadPattern.exec(line);
    if (download) {
      this.#isDownloading = true;
      this.#timeout.reset(this.#context.limits.downloadTimeoutMs);
      this.#context.onActivity(`Downloading ${download[1] ?? 'the server'}`);
    } else if (!this.#isDownloading && this.#runner?.unreachablePattern?.test(line)) {
      // npm would keep retrying for over a minute.
      const message = 'The package registry cannot be reached.';
      this.#timeout.abort(new AppError({ code: 'registry-unreachable', message, remedy: 'retry' }));
    }
  }

  /** Output is ignored from here on. */
  [Symbol.dispose](): void {
    this.#runner = undefined;
    clearInterval(this.#promptTimer);
    this.#timeout[Symbol.dispose]();
  }
}
