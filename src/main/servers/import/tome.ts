import { createImportError } from './context.ts';
import { parseLenientJson } from './json.ts';
import type { NamedEntry } from './entry.ts';

interface Row {
  name?: string;
  command: string;
  args?: string;
  env?: string;
}

export async function readTomeDatabase(file: string): Promise<NamedEntry[]> {
  const { default: Database } = await import('better-sqlite3');
  let database: InstanceType<typeof Database> | undefined;
  try {
    database = new Database(file, { readonly: true, timeout: 500 });
    const rows = database.prepare<[], Row>('SELECT * FROM mcp_servers').all();
    return rows.map(({ name, command, args, env }) => ({
      name,
      entry: { command, args: parseLenientJson(args || '[]'), env: parseLenientJson(env || '{}') },
    }));
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    throw createImportError(`The database holds no servers of Tome (${error.message}).`);
  } finally {
    database?.close();
  }
}
