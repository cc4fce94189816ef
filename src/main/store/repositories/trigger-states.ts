import type { Database } from '../database/database.ts';
import type { TriggerState } from './record-types.ts';
import type { Repository } from './repository.ts';

/** The size and modification time of a file. A file without a `stamp` was deleted. */
export interface FileStamp {
  file: string;
  stamp?: string;
}

/** What each automation's trigger has processed. A directory snapshot has one row per file. */
export interface TriggerStateRepository extends Repository<TriggerState> {
  /** Stamps by relative path. Undefined until `updateSnapshot` has been called for `id`. */
  getSnapshot: (id: string) => Map<string, string> | undefined;
  /** Writes only the rows of `changes`. */
  updateSnapshot: (id: string, changes: readonly FileStamp[]) => void;
}

export function openTriggerStates(
  db: Database,
  records: Repository<TriggerState>,
): TriggerStateRepository {
  return {
    ...records,
    delete(id) {
      db.transaction(() => {
        records.delete(id);
        db.run('DELETE FROM trigger_files WHERE automation_id = ?', id);
      });
    },
    getSnapshot(id) {
      if (!records.get(id)) return undefined;
      const sql = 'SELECT path, stamp FROM trigger_files WHERE automation_id = ?';
      const rows = db.all<{ path: string; stamp: string }>(sql, id);
      return new Map(rows.map(({ path, stamp }) => [path, stamp]));
    },
    updateSnapshot(id, changes) {
      db.transaction(() => {
        // The record distinguishes an empty directory from one that was never scanned.
        records.put({ id });
        for (const { file, stamp } of changes) {
          if (stamp === undefined) {
            db.run('DELETE FROM trigger_files WHERE automation_id = ? AND path = ?', id, file);
          } else db.run('INSERT OR REPLACE INTO trigger_files VALUES (?, ?, ?)', id, file, stamp);
        }
      });
    },
  };
}
