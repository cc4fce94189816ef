import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openSecretStore } from '../../../../src/main/store/secrets/secret-store.ts';
import { openStore } from '../../../../src/main/store/store.ts';
import { listMissingSecrets, resolveLaunch } from '../../../../src/shared/secrets.ts';
import { createStdioConfig } from '../../../support/test-servers.ts';
import { createCipher, createDirectory, createStore, findFilesContaining } from '../fixture.ts';

const TOKEN = 'marmalade-4417';
const PASSWORD = 'quincejelly';
const SERVER = createStdioConfig('notes', 'notes', ['-x', PASSWORD], {
  env: { NOTES_TOKEN: TOKEN, TZ: 'Europe/Paris' },
});

const openSecrets = (directory, cipher) =>
  openSecretStore(path.join(directory, 'secrets.json'), cipher);
const readServer = async (store) => (await store.servers.list())[0];

/** Compares as JSON, since an approval's fingerprint depends on key order. */
function expectLaunch(server, { launch } = SERVER) {
  expect(JSON.stringify(resolveLaunch(server))).toBe(JSON.stringify(launch));
}

test('marking a plain value secret erases it from the database and its WAL', async () => {
  const directory = createDirectory();
  const store = createStore(directory);
  await store.servers.put({ ...SERVER, secrets: {} });
  expect(findFilesContaining(directory, PASSWORD)).toEqual(['satchel.db-wal']);

  await store.servers.put(SERVER);
  await expect.poll(() => findFilesContaining(directory, PASSWORD)).toEqual(['secrets.json']);
  expectLaunch(await readServer(store));
});

test('with a locked keyring, secrets are missing, and entering one loses none of the others', async () => {
  const directory = createDirectory();
  await createStore(directory, createCipher(1)).servers.put(SERVER);

  const lockedStore = createStore(directory, {
    ...createCipher(2),
    encrypt: createCipher(1).encrypt,
  });
  const listed = await readServer(lockedStore);
  expect(listMissingSecrets(listed)).toEqual(['NOTES_TOKEN', 'ARGUMENT']);
  const secrets = { ...listed.secrets, ARGUMENT: { value: PASSWORD } };
  await lockedStore.servers.put({ ...listed, name: 'Renamed', secrets });

  const unlocked = await readServer(createStore(directory, createCipher(1)));
  expect(unlocked.name).toBe('Renamed');
  expectLaunch(unlocked);
});

test('known secrets include those of hosts and OAuth tokens, but no plain value', async () => {
  const directory = createDirectory();
  const credentials = { tokens: { access_token: 'access-1', token_type: 'Bearer' } };
  await openSecrets(directory).set('oauth/notes', JSON.stringify(credentials));
  const store = createStore(directory);
  await store.servers.put(SERVER);
  await store.hosts.put({
    id: 'lab',
    name: 'Lab',
    provider: 'openai',
    url: 'https://lab.test',
    apiKey: 'pear',
  });
  expect(await store.listKnownSecrets()).toEqual([TOKEN, PASSWORD, 'access-1', 'pear']);
});

describe('migration from format 1', () => {
  /** Format 1 sealed every variable, and left the value of `-x` in the row. */
  async function writeFormat1(server = SERVER) {
    const directory = createDirectory();
    const { launch } = server;
    const names = Object.keys(launch.env);
    const env = Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
    const row = {
      id: server.id,
      item: { ...server, launch: { ...launch, env } },
      sealed: names.length > 0,
    };
    if (row.sealed)
      await openSecrets(directory, createCipher(1)).set(
        'servers/notes',
        JSON.stringify({ launch }),
      );
    const store = createStore(directory);
    store.db.run(
      `INSERT INTO records (kind, id, body) VALUES ('servers', 'notes', ?)`,
      JSON.stringify(row),
    );
    store.close();
    expect(findFilesContaining(directory, PASSWORD)).toEqual(['satchel.db']);
    return directory;
  }

  async function expectMigrated(directory, server = SERVER) {
    const migrated = await readServer(createStore(directory, createCipher(1)));
    expectLaunch(migrated, server);
    expect(migrated.launch.env.TZ).toBe(server.launch.env.TZ);
    await expect.poll(() => findFilesContaining(directory, PASSWORD)).toEqual([]);
    expect(await openSecrets(directory).listKeys()).not.toContain('servers/notes');
  }

  test('moves secrets out of the database, and plain values into it', async () => {
    await expectMigrated(await writeFormat1());
  });

  test.each([
    [1, 'before'],
    [1, 'after'],
    [2, 'before'],
    [2, 'after'],
  ])('resumes after a crash at write %i of the secret store, %s it', async (crashAt, moment) => {
    const directory = await writeFormat1();
    const secretStore = openSecrets(directory, createCipher(1));
    let writeCount = 0;
    async function update(changes) {
      const isCrash = ++writeCount === crashAt;
      if (!isCrash || moment === 'after') await secretStore.update(changes);
      if (isCrash) throw new Error('Crash');
    }
    const store = openStore(directory, { ...secretStore, update });
    await expect(store.servers.list()).rejects.toThrow('Crash');
    store.close();
    await expectMigrated(directory);
  });

  test('with a locked keyring, purges the row at once and completes when it is unlocked', async () => {
    const directory = await writeFormat1();
    const lockedStore = createStore(directory, createCipher(2));
    const listed = await readServer(lockedStore);
    expect(listMissingSecrets(listed)).toEqual(['ARGUMENT', 'NOTES_TOKEN', 'TZ']);
    await expect.poll(() => findFilesContaining(directory, PASSWORD)).toEqual([]);

    await lockedStore.servers.put({ ...listed, name: 'Renamed' });
    const edited = { ...listed, launch: { ...listed.launch, command: 'other' } };
    await expect(lockedStore.servers.put(edited)).rejects.toThrow('keyring is locked');
    lockedStore.close();
    await expectMigrated(directory);
  });

  test('keeps the only copy of a secret while the keyring rejects encryption', async () => {
    const server = createStdioConfig('notes', 'notes', ['-x', PASSWORD]);
    const directory = await writeFormat1(server);
    const lockedStore = createStore(directory, {
      encrypt: () => Promise.reject(new Error('Locked')),
    });
    const listed = await readServer(lockedStore);
    expectLaunch(listed, server);
    expect(listed.launch.args).toEqual(['-x', '${ARGUMENT}']);
    lockedStore.close();
    await expectMigrated(directory, server);
  });
});
