const NEWLINE = 0x0a;
const EXCERPT_BYTES = 2000;

interface LineListeners {
  /** The line is not decoded or concatenated, so that a long one can be handled elsewhere. */
  onLine: (chunks: Buffer[]) => void;
  /** A line over `maxBytes` is not buffered; only its start and end are reported. */
  onOverflow: (head: string, tail: string) => void;
}

export function decodeChunks(chunks: Buffer[]): string {
  return Buffer.concat(chunks).toString().trimEnd();
}

/** Splits a byte stream into lines in linear time and bounded memory. */
export class LineReader {
  readonly #maxBytes: number;
  readonly #listeners: LineListeners;
  #chunks: Buffer[] = [];
  #byteCount = 0;
  /** The start of the current line, once it has exceeded `maxBytes`. */
  #head?: string;

  constructor(maxBytes: number, listeners: LineListeners) {
    this.#maxBytes = maxBytes;
    this.#listeners = listeners;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#append(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    if (start < chunk.length) this.#append(chunk.subarray(start));
  }

  /** The end of the text received since the last newline. */
  getPartialLine(): string {
    return decodeChunks([this.#getTail()]);
  }

  /** Reports the current line as if a newline had ended it. */
  flush(): void {
    const chunks = this.#chunks;
    const head = this.#head;
    this.#chunks = [];
    this.#byteCount = 0;
    this.#head = undefined;
    if (head === undefined) this.#listeners.onLine(chunks);
    else this.#listeners.onOverflow(head, decodeChunks(chunks));
  }

  #append(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#byteCount += chunk.length;
    if (this.#byteCount <= this.#maxBytes) return;
    this.#head ??= Buffer.concat(this.#chunks, Math.min(this.#byteCount, EXCERPT_BYTES)).toString();
    this.#chunks = [this.#getTail()];
  }

  #getTail(): Buffer {
    let tail = Buffer.alloc(0);
    for (const chunk of this.#chunks.toReversed()) {
      if (tail.length >= EXCERPT_BYTES) break;
      tail = Buffer.concat([chunk.subarray(tail.length - EXCERPT_BYTES), tail]);
    }
    return tail;
  }
}
