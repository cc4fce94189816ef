import type { Emit } from '../../../shared/api.ts';
import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.ts';
import type { Message, Part, PartChange } from '../../../shared/messages.ts';
import { applyPartChange } from '../../../shared/parts.ts';
import type { Phase } from '../../../shared/runs.ts';
import type { ReplyEvent } from '../../agent/task.ts';
import type { Store } from '../../store/store.ts';
import { truncateMessage, truncatePart } from '../../store/truncation.ts';
import { mergeReplyStats } from './reply-stats.ts';
import { PendingInputRequests } from './user-input.ts';

/** Text is sent to the window in batches, often enough to read as a steady stream. */
const EMIT_INTERVAL_MS = 100;
const SAVE_INTERVAL_MS = 250;
const STALL_THRESHOLD_MS = 30_000;

type FinalState = Pick<Message, 'status'> & Partial<Pick<Message, 'parts' | 'problem' | 'stats'>>;

/** A reply that is being generated. Sends each change to the window and saves incrementally. */
export class StreamingReply {
  message: Message;
  phase: Phase = 'loading';
  isStalled = false;
  readonly inputRequests: PendingInputRequests;
  readonly #store: Store;
  readonly #emit: Emit;
  readonly #onRunChange: () => void;
  readonly #abortController = new AbortController();
  /** The parts in the database. A change replaces a part, so they are compared by identity. */
  readonly #savedParts: Part[];
  #bufferedAppend: Extract<PartChange, { type: 'append' }> | undefined;
  #emitTimer: NodeJS.Timeout | undefined;
  #saveTimer: NodeJS.Timeout | undefined;
  #stallTimer: NodeJS.Timeout | undefined;
  #saveError: ErrorInfo | undefined;

  constructor(message: Message, store: Store, emit: Emit, onRunChange: () => void) {
    this.message = message;
    this.#savedParts = [...message.parts];
    this.inputRequests = new PendingInputRequests(onRunChange);
    this.#store = store;
    this.#emit = emit;
    this.#onRunChange = onRunChange;
  }

  get signal(): AbortSignal {
    return this.#abortController.signal;
  }

  stop(): void {
    this.#abortController.abort();
  }

  apply(event: ReplyEvent): void {
    if (event.type === 'request') {
      // A request that was aborted before it was sent has nothing to inspect.
      if (event.trace.sent)
        this.#trySave(() => this.#store.traces.add(this.message.id, event.trace));
    } else if (event.type !== 'phase') {
      this.#applyPartChange(event);
    } else if (event.phase !== this.phase) {
      this.phase = event.phase;
      this.#onRunChange();
    }
    this.#restartStallTimer();
  }

  /** Brings the window and the store to the same state, so that a snapshot can be taken. */
  flush(): void {
    this.#emitBufferedAppend();
    this.#saveParts();
  }

  /** Sets the final `message`, and returns whether it was saved. */
  finish(state: FinalState): boolean {
    this.#emitBufferedAppend();
    clearTimeout(this.#saveTimer);
    clearTimeout(this.#stallTimer);
    const stats = mergeReplyStats(this.message.stats, state.stats);
    this.message = this.#withSaveError({ ...this.message, ...state, stats });
    const isSaved = this.#trySave(() => this.#store.messages.save(this.message, this.#savedParts));
    this.message = this.#withSaveError(this.message);
    this.#emit('message.changed', truncateMessage(this.message));
    return isSaved;
  }

  #applyPartChange(change: PartChange): void {
    const { parts } = this.message;
    this.message = { ...this.message, parts: applyPartChange(parts, change) };
    // A tool call can have side effects, so a change of its state is saved immediately.
    const previousPart = parts[change.index];
    const isCallStateChange =
      change.type === 'put' &&
      change.part.type === 'call' &&
      (previousPart?.type !== 'call' || previousPart.state !== change.part.state);
    if (isCallStateChange) this.#saveParts();
    else this.#saveTimer ??= setTimeout(() => this.#saveParts(), SAVE_INTERVAL_MS);

    if (change.type === 'put' || change.index !== this.#bufferedAppend?.index) {
      this.#emitBufferedAppend();
    }
    if (change.type === 'put') {
      return this.#emitPartChange({ ...change, part: truncatePart(change.part) });
    }
    this.#bufferedAppend = { ...change, text: (this.#bufferedAppend?.text ?? '') + change.text };
    this.#emitTimer ??= setTimeout(() => this.#emitBufferedAppend(), EMIT_INTERVAL_MS);
  }

  #saveParts(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    for (const [index, part] of this.message.parts.entries()) {
      if (part === this.#savedParts[index]) continue;
      this.#trySave(() => {
        this.#store.messages.savePart(this.message.id, index, part);
        this.#savedParts[index] = part;
      });
    }
  }

  #emitBufferedAppend(): void {
    clearTimeout(this.#emitTimer);
    if (this.#bufferedAppend) this.#emitPartChange(this.#bufferedAppend);
    this.#emitTimer = this.#bufferedAppend = undefined;
  }

  #emitPartChange(change: PartChange): void {
    this.#emit('message.part', { chatId: this.message.chatId, messageId: this.message.id, change });
  }

  /** A stall is displayed but is no timeout: some hosts buffer a long call until it is complete. */
  #restartStallTimer(): void {
    clearTimeout(this.#stallTimer);
    this.#setStalled(false);
    if (this.phase !== 'writing') return;
    this.#stallTimer = setTimeout(() => this.#setStalled(true), STALL_THRESHOLD_MS);
  }

  #setStalled(isStalled: boolean): void {
    if (isStalled === this.isStalled) return;
    this.isStalled = isStalled;
    this.#onRunChange();
  }

  /** A failed write stops the reply and becomes its error. Returns whether `write` succeeded. */
  #trySave(write: () => void): boolean {
    try {
      write();
      return true;
    } catch (error) {
      this.#saveError ??= toErrorInfo(error);
      this.stop();
      return false;
    }
  }

  #withSaveError(message: Message): Message {
    return this.#saveError ? { ...message, status: 'failed', problem: this.#saveError } : message;
  }
}
