import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { startGateway } from '../support/remote-servers.ts';
import { startFakeOpenAi } from '../support/fake-openai.ts';
import { createRemoteConfig, createTestServerConfig } from '../support/test-servers.ts';
import { getTranscript } from '../support/transcript.ts';
import { expect, getHookedAppCommand, test } from './installed.ts';

test.skip(process.platform !== 'linux', 'Starts a GNOME keyring.');

const SECRETS = {
  variable: 'quince-4417-variable',
  argument: 'quince-4417-argument',
  header: 'quince-4417-header',
  url: 'quince-4417-address',
  hostKey: 'quince-4417-host',
  rejectedKey: 'quince-4417-refused',
};

/** Runs `command` on a session bus of its own, whose keyring lives in the test's home. */
function withKeyring(command) {
  const script = `
    printf password | gnome-keyring-daemon --foreground --unlock --components=secrets & keyring=$!
    for _ in $(seq 300); do
      dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \\
        string:org.freedesktop.secrets >/dev/null 2>&1 && break
      sleep 0.1
    done
    "$@" --password-store=gnome-libsecret
    kill $keyring`;
  return ['dbus-run-session', 'sh', '-c', script, 'sh', ...command];
}

function readFiles(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => {
      const bytes = readFileSync(path.join(parentPath, name));
      return [name, name.endsWith('.satchel') ? gunzipSync(bytes) : bytes];
    });
}

/** Lists the secrets that occur in each named text or buffer. Chromium also stores UTF-16. */
function findLeaks(sources) {
  return sources.flatMap(([source, content]) =>
    Object.entries(SECRETS)
      .filter(([, secret]) =>
        ['utf8', 'utf16le'].some((encoding) => Buffer.from(content).includes(secret, 0, encoding)),
      )
      .map(([kind]) => `${kind} in ${source}`),
  );
}

test('with a keyring, no secret is in the data directory, a log, an export or a backup', async ({
  start,
  home,
  ollama,
}) => {
  const gateway = await startGateway(SECRETS.header);
  const host = await startFakeOpenAi({ apiKey: SECRETS.hostKey });
  await using _servers = {
    [Symbol.asyncDispose]: () => Promise.all([gateway.close(), host.close()]),
  };
  const [data, saved] = ['data', 'saved'].map((name) => path.join(home, name));
  mkdirSync(saved);
  const env = { SAVE_FOLDER: saved, XDG_DATA_HOME: home, XDG_RUNTIME_DIR: home };
  const launch = () => start(withKeyring(getHookedAppCommand('save-dialogs.cjs')), { env });
  const getStates = async ({ invoke }) =>
    (await invoke('servers.list')).map(({ status }) => status.state);

  const first = launch();
  const app = await first.attach();
  const { invoke } = app;
  expect(await invoke('app.info')).toMatchObject({ hasKeyring: true });

  const drafts = [
    createTestServerConfig('nonconforming', ['--api-key', SECRETS.argument], {
      env: { SERVICE_KEY: SECRETS.variable },
    }),
    createRemoteConfig('gateway', `${gateway.url}/mcp?token=${SECRETS.url}`, {
      headers: { Authorization: `Bearer ${SECRETS.header}` },
    }),
  ];
  const ids = await invoke('servers.add', { drafts });
  const draft = { name: 'Attic', provider: 'openai', url: host.url };
  const id = await invoke('models.saveHost', { ...draft, apiKey: SECRETS.rejectedKey });
  await invoke('models.refresh', { hostId: id });
  const rejection = JSON.stringify(await invoke('models.list'));
  await invoke('models.saveHost', { ...draft, id, apiKey: SECRETS.hostKey });
  await expect.poll(() => getStates(app)).toEqual(['ready', 'ready']);

  // This tool prints its key as it dies, and the chat keeps the failure.
  const { getButton, reply, waitForReply } = getTranscript(app);
  ollama.reply({ calls: [{ name: 'exit' }] }, 'It gave up.');
  await app.send('Try it.');
  await getButton('Allow once').click();
  await expect(reply).toContainText('It gave up.');
  await waitForReply();

  const logs = [];
  for (const id of ids) logs.push(JSON.stringify(await invoke('servers.watchLog', { id })));
  expect(logs[0]).toContain('Giving up on [hidden]');
  for (const format of ['markdown', 'json']) await invoke('transfer.export', { format });
  await invoke('transfer.backUp');
  await invoke('import.exportFile', {});
  expect(readFiles(saved)).toHaveLength(4);
  const sources = [
    ...readFiles(saved),
    ...readFiles(data),
    ['the server logs', logs.join()],
    ["the host's rejection", rejection],
    ['the prompts', JSON.stringify(ollama.requests)],
  ];
  await first.quit();
  sources.push(...readFiles(data), ["the app's output", first.output()]);
  expect(findLeaks(sources)).toEqual([]);
  console.log(`  ${Object.keys(SECRETS).length} secrets searched for in ${sources.length} sources`);

  const again = await launch().attach();
  await expect.poll(() => getStates(again)).toEqual(['ready', 'ready']);
  const serverList = JSON.stringify(await again.invoke('servers.list'));
  expect(findLeaks([['the server list', serverList]])).toEqual([]);
  const secrets = await Promise.all(ids.map((id) => again.invoke('servers.getSecrets', { id })));
  expect(findLeaks([['the settings', JSON.stringify(secrets)]])).toHaveLength(4);
});
