import { deflateSync, inflateSync } from 'node:zlib';
import type { RequestTrace } from '../../../shared/trace.ts';
import type { Database } from '../database/database.ts';
import { getMessageLocation } from './messages.ts';

/** The requests that the Inspector displays. A trace repeats the complete prompt, so it is compressed. */
export class TraceRepository {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(messageId: string, trace: RequestTrace): void {
    const { key } = getMessageLocation(this.#db, messageId);
    const body = deflateSync(JSON.stringify(trace), { level: 1 });
    this.#db.run('INSERT INTO traces (message_key, body) VALUES (?, ?)', key, body);
  }

  /** Oldest first, without those that cannot be read. */
  list(messageId: string): RequestTrace[] {
    const { key } = getMessageLocation(this.#db, messageId);
    return this.#db
      .column<Buffer>('SELECT body FROM traces WHERE message_key = ? ORDER BY key', key)
      .flatMap(readTrace);
  }

  /** The ids of a chat's messages that have traces. */
  listMessageIds(chatId: string): string[] {
    return this.#db.column(
      `SELECT id FROM messages
       WHERE chat_id = ? AND EXISTS (SELECT 1 FROM traces WHERE message_key = messages.key)`,
      chatId,
    );
  }
}

function readTrace(body: Buffer): RequestTrace[] {
  try {
    return [JSON.parse(inflateSync(body).toString()) as RequestTrace];
  } catch {
    return [];
  }
}
