import { randomUUID } from 'node:crypto';
import type { UserPart } from '../../../shared/messages.ts';
import { getPlainText } from '../../../shared/parts.ts';
import type { QueuedMessage } from '../../store/repositories/record-types.ts';
import type { Store } from '../../store/store.ts';

/** Messages that wait for a reply to end. They are stored, and become the draft if never sent. */
export class MessageQueues {
  readonly #store: Store;
  #messages: QueuedMessage[];

  constructor(store: Store) {
    this.#store = store;
    this.#messages = store.queuedMessages.list();
    const chatIds = new Set(this.#messages.map(({ chatId }) => chatId));
    for (const chatId of chatIds) this.moveToDraft(chatId);
  }

  list(chatId: string): QueuedMessage[] {
    return this.#messages.filter((message) => message.chatId === chatId);
  }

  add(chatId: string, parts: UserPart[]): void {
    const message = { id: randomUUID(), chatId, parts };
    this.#store.queuedMessages.put(message);
    this.#messages.push(message);
  }

  remove(id: string): void {
    this.#store.queuedMessages.delete(id);
    this.#messages = this.#messages.filter((message) => message.id !== id);
  }

  /** Writes nothing: the messages will not be sent, and are in the draft after a restart. */
  clearInMemory(chatId: string): void {
    this.#messages = this.#messages.filter((message) => message.chatId !== chatId);
  }

  /** Moves the chat's queued messages into its draft, and returns their parts. */
  moveToDraft(chatId: string): UserPart[] {
    const messages = this.list(chatId);
    const parts = messages.flatMap((message) => message.parts);
    if (messages.length === 0) return parts;
    const { drafts } = this.#store;
    const attachments = parts.filter((part) => part.type === 'attachment');
    this.#store.transaction(() => {
      drafts.save(chatId, [getPlainText(parts), drafts.get(chatId)].filter(Boolean).join('\n\n'));
      drafts.getAttachments(chatId).add(attachments.map((part) => ({ id: randomUUID(), part })));
      for (const { id } of messages) this.remove(id);
    });
    return parts;
  }
}
