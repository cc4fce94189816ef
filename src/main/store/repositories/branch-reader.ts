import type { Message } from '../../../shared/messages.ts';
import type { Database } from '../database/database.ts';
import { getPathTo, loadMessageNodes } from './message-tree.ts';
import type { MessageRepository } from './messages.ts';

const CACHE_TIMEOUT_MS = 600_000;

/** Holds promises, so that a message that changes while it is being loaded is not cached. */
type MessageCache = Map<string, Promise<Message | undefined>>;

/**
 * Reads complete branches, and caches the messages of the most recent chat. Every reply needs all
 * of them: the model can still search the results and attachments of summarized turns.
 */
export class BranchReader {
  readonly #db: Database;
  readonly #messages: MessageRepository;
  #cached?: { chatId: string; cache: MessageCache };
  #timer?: NodeJS.Timeout;

  constructor(db: Database, messages: MessageRepository) {
    this.#db = db;
    this.#messages = messages;
  }

  /** From the chat's root to `leafId`. Callers share the messages and must not mutate them. */
  async read(chatId: string, leafId: string | null): Promise<Message[]> {
    const ids = getPathTo(loadMessageNodes(this.#db, chatId), leafId).map(({ id }) => id);
    const cache = this.#getCache(chatId);
    const uncachedIds = ids.filter((id) => !cache.has(id));
    const loaded = this.#messages
      .load(uncachedIds)
      .then((messages) => new Map(messages.map((message) => [message.id, message])));
    for (const id of uncachedIds)
      cache.set(
        id,
        loaded.then((messages) => messages.get(id)),
      );
    try {
      const branch = await Promise.all(ids.flatMap((id) => cache.get(id) ?? []));
      return branch.filter((message) => message !== undefined);
    } catch (error) {
      this.clearCache();
      throw error;
    }
  }

  invalidate(messageId: string): void {
    this.#cached?.cache.delete(messageId);
  }

  clearCache(): void {
    clearTimeout(this.#timer);
    this.#cached = undefined;
  }

  #getCache(chatId: string): MessageCache {
    if (this.#cached?.chatId !== chatId) this.#cached = { chatId, cache: new Map() };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.clearCache(), CACHE_TIMEOUT_MS).unref();
    return this.#cached.cache;
  }
}
