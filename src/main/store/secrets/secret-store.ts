import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { z } from 'zod';
import type { ErrorInfo } from '../../../shared/errors.ts';
import { getQuarantinePath } from '../database/data-directory.ts';
import { toAppError, toStorageError } from '../../system/storage-errors.ts';
import { createMutex } from '../../async/mutex.ts';
import { readJson } from '../repositories/stored-json.ts';
import { writeFileAtomically } from '../../system/atomic-write.ts';

export interface Cipher {
  encrypt: (text: string) => Promise<Buffer>;
  decrypt: (bytes: Buffer) => Promise<string>;
}

type Change = [key: string, text: string | undefined];

export interface SecretStore {
  /** Undefined also for an entry that cannot be decrypted, which is kept and reported. */
  get: (key: string) => Promise<string | undefined>;
  set: (key: string, text: string) => Promise<void>;
  delete: (key: string) => Promise<void>;
  /** Applies all of `changes` in one atomic write. An undefined text deletes its key. */
  update: (changes: Change[]) => Promise<void>;
  listKeys: () => Promise<string[]>;
  /** What could not be read so far. */
  listErrors: () => ErrorInfo[];
}

const entrySchema = z.object({ plain: z.string(), encrypted: z.string() }).partial();
const fileSchema = z.object({ version: z.literal(1), entries: z.record(z.string(), entrySchema) });
type Entry = z.infer<typeof entrySchema>;

/** Secrets by key, in one file that only the user can read. Nothing is read until it is asked for. */
export function openSecretStore(file: string, cipher?: Cipher): SecretStore {
  const lockedKeys = new Set<string>();
  let quarantinePath: string | undefined;
  let cachedEntries: Map<string, Entry> | undefined;
  const runExclusive = createMutex();

  function withEntries<Result>(
    work: (entries: Map<string, Entry>) => Promise<Result>,
  ): Promise<Result> {
    return runExclusive(async () => work((cachedEntries ??= await loadEntries())));
  }

  async function loadEntries(): Promise<Map<string, Entry>> {
    if (!existsSync(file)) return new Map();
    try {
      const content = readJson(await readFile(file, 'utf8'), fileSchema);
      if (content) return new Map(Object.entries(content.entries));
      quarantinePath = getQuarantinePath(file);
      await rename(file, quarantinePath);
      return new Map();
    } catch (error) {
      throw toAppError(error, file);
    }
  }

  async function applyChanges(entries: Map<string, Entry>, changes: Change[]): Promise<void> {
    if (changes.every(([key, text]) => text === undefined && !entries.has(key))) return;
    const next = new Map(entries);
    for (const [key, text] of changes) {
      if (text === undefined) next.delete(key);
      else next.set(key, await encryptEntry(text));
    }
    await writeFileAtomically(
      file,
      JSON.stringify({ version: 1, entries: Object.fromEntries(next) }),
    );
    cachedEntries = next;
    for (const [key] of changes) lockedKeys.delete(key);
  }

  async function encryptEntry(text: string): Promise<Entry> {
    if (!cipher) return { plain: text };
    const bytes = await cipher.encrypt(text).catch((error: unknown) => {
      const message = 'The secret was not saved because the keyring refused to encrypt it.';
      throw toStorageError('keyring-refused', message, String(error));
    });
    return { encrypted: bytes.toString('base64') };
  }

  async function decryptEntry(
    entries: Map<string, Entry>,
    key: string,
  ): Promise<string | undefined> {
    const { plain, encrypted } = entries.get(key) ?? {};
    if (encrypted === undefined) {
      // Saved before there was a keyring. If it cannot be encrypted now, the next read tries again.
      if (cipher && plain !== undefined) {
        await applyChanges(entries, [[key, plain]]).catch(() => undefined);
      }
      return plain;
    }
    const text = await cipher?.decrypt(Buffer.from(encrypted, 'base64')).catch(() => undefined);
    if (text === undefined) lockedKeys.add(key);
    else lockedKeys.delete(key);
    return text;
  }

  function listErrors(): ErrorInfo[] {
    const found: ErrorInfo[] = [];
    if (lockedKeys.size > 0) {
      const message =
        'Some saved secrets cannot be read because the keyring is locked or has changed; unlock it and restart Satchel, or enter them again.';
      found.push({ code: 'secrets-locked', message });
    }
    if (quarantinePath) {
      const message = `The file of saved secrets could not be read and was kept as ${quarantinePath}.`;
      found.push({ code: 'secrets-damaged', message, remedy: 'open-data-folder' });
    }
    return found;
  }

  const update = (changes: Change[]): Promise<void> =>
    withEntries((entries) => applyChanges(entries, changes));
  return {
    get: (key) => withEntries((entries) => decryptEntry(entries, key)),
    set: (key, text) => update([[key, text]]),
    delete: (key) => update([[key, undefined]]),
    update,
    listKeys: () => withEntries(async (entries) => [...entries.keys()]),
    listErrors,
  };
}
