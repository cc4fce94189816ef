import type { ModelEvent } from '../model.ts';

/** More than the special tokens that are counted but not streamed, such as the end of a turn. */
const MIN_CALL_TOKENS = 14;
const WORD = /[a-z\u00c0-\u07ff]{2,12}/gi;

/** A chunk is usually one token, but a character outside the vocabulary takes one for each byte. */
function estimateMaxTokens(chunk: string): number {
  return Math.max(1, Buffer.byteLength(chunk.replace(WORD, 'w').replace(/^ /, '')));
}

/** Ollama silently drops a malformed call, but counts its tokens in `eval_count`. */
export class DroppedCallDetector {
  #receivedTokenCount = 0;
  #hasCall = false;

  /** Returns true for the `done` event of a response whose only calls were dropped. */
  observe(event: ModelEvent): boolean {
    if (event.type === 'call') this.#hasCall = true;
    if ('text' in event) this.#receivedTokenCount += estimateMaxTokens(event.text);
    if (event.type !== 'done' || event.reason !== 'stop' || this.#hasCall) return false;
    return (event.usage.completionTokens ?? 0) - this.#receivedTokenCount >= MIN_CALL_TOKENS;
  }
}
