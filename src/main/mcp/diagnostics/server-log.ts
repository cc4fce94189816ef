import { stripVTControlCharacters } from 'node:util';
import type { ErrorInfo } from '../../../shared/errors.ts';
import { listEncodings } from '../../../shared/secrets.ts';
import type { LogLine } from '../../../shared/servers.ts';

export const MAX_LOG_LINES = 1000;
const MAX_LINE_LENGTH = 4000;
const MAX_DETAIL_LENGTH = 30_000;
const MAX_PREVIEW_VALUES = 300;

/** The recent output and protocol messages of one server, with its secrets redacted. */
export class ServerLog {
  readonly #onLine: (line: LogLine) => void;
  #lines: LogLine[] = [];
  #secrets: string[] = [];

  constructor(onLine: (line: LogLine) => void) {
    this.#onLine = onLine;
  }

  getLines(): LogLine[] {
    return this.#lines.slice(-MAX_LOG_LINES);
  }

  addSecrets(secrets: string[]): void {
    const uniqueSecrets = new Set([...this.#secrets, ...listEncodings(secrets)]);
    this.#secrets = [...uniqueSecrets].toSorted((a, b) => b.length - a.length);
  }

  /** Returns the redacted and truncated text. */
  add(source: LogLine['source'], text: string): string {
    const line = {
      time: Date.now(),
      source,
      text: this.#redactAndTruncate(stripVTControlCharacters(text)),
    };
    this.#lines.push(line);
    if (this.#lines.length >= 2 * MAX_LOG_LINES) this.#lines = this.getLines();
    this.#onLine(line);
    return line.text;
  }

  /** Takes constant time for a message of any size. */
  addMessage(source: 'sent' | 'received', message: unknown): void {
    let remainingValueCount = MAX_PREVIEW_VALUES;
    const preview = JSON.stringify(message, (_key, value: unknown) => {
      if (remainingValueCount-- <= 0) return undefined;
      if (typeof value === 'string') return this.#redactAndTruncate(value);
      return Array.isArray(value) ? value.slice(0, remainingValueCount) : value;
    });
    this.add(source, remainingValueCount < 0 ? `${preview} …` : preview);
  }

  redactErrorInfo(errorInfo: ErrorInfo): ErrorInfo {
    // The end of a process's output is the most informative part.
    const detail = errorInfo.detail && this.#redact(errorInfo.detail).slice(-MAX_DETAIL_LENGTH);
    return { ...errorInfo, message: this.#redactAndTruncate(errorInfo.message), detail };
  }

  #redact(text: string): string {
    return this.#secrets.reduce((result, secret) => result.replaceAll(secret, '[hidden]'), text);
  }

  #redactAndTruncate(text: string): string {
    // Redact before truncating, so that no part of a secret remains at the end.
    const redacted = this.#redact(text.slice(0, MAX_LINE_LENGTH + (this.#secrets[0]?.length ?? 0)));
    if (text.length <= MAX_LINE_LENGTH) return redacted;
    // A slice would keep the original string in memory.
    return structuredClone(`${redacted.slice(0, MAX_LINE_LENGTH)} …`);
  }
}
