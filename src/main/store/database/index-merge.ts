import type { Database } from './database.ts';

const MESSAGE_INDEXES = ['message_words', 'segment_words'];

/**
 * One step of FTS5's incremental merge of the message indexes. A negative `pageCount` starts a merge
 * of everything. Returns false once there is nothing to merge, which FTS5 signals by changing fewer
 * than two rows.
 */
export function mergeIndexPages(db: Database, pageCount: number): boolean {
  const changeCounts = MESSAGE_INDEXES.map((table) => {
    const previousCount = db.getChangeCount();
    db.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${pageCount})`);
    return db.getChangeCount() - previousCount;
  });
  return changeCounts.some((changeCount) => changeCount >= 2);
}
