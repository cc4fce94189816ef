import { readFileSync } from 'node:fs';
import path from 'node:path';
import { addServer } from '../support/e2e-actions.ts';
import { startFeatureServer } from '../support/remote-servers.ts';
import { getTranscript } from '../support/transcript.ts';
import { expect, test } from './installed.ts';

test.skip(process.platform !== 'linux', 'Needs strace.');

const STRACE = 'strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmsg,sendmmsg -o'.split(' ');

/** Every Internet address in a trace. DNS queries and calls to the system's resolver count too. */
function parseDestinations(trace) {
  const addresses = trace.matchAll(/sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"/g);
  const resolvers = trace.match(/io\.systemd\.Resolve|avahi-daemon/g) ?? [];
  return [...Array.from(addresses, ([, port, host]) => `${host}:${port}`), ...resolvers];
}

test('a complete session connects only to its model host and its server', async ({
  installed,
  start,
  home,
  ollama,
}) => {
  const server = await startFeatureServer();
  await using _server = { [Symbol.asyncDispose]: server.close };
  const trace = path.join(home, 'trace');
  const appProcess = start([...STRACE, trace, installed.executable]);
  const app = await appProcess.attach();
  const { page } = app;
  const { reply, getButton, waitForReply } = getTranscript(app);

  await addServer(app, await app.invoke('import.example'), 'count_letters');
  await addServer(app, `${server.url}/mcp`, 'ask_name');
  await page.keyboard.press('ControlOrMeta+N');
  ollama.reply(
    { calls: [{ name: 'add', arguments: { a: 2, b: 5 } }] },
    '**Seven**, or $2+5$.\n\n```js\n2 + 5\n```',
  );
  // Real key presses and a misspelling, which would start a spell checker.
  await app.composer.pressSequentially('Waht is 2 and 5?\n');
  await getButton('Allow once').click();
  await expect(reply).toContainText('Seven');
  await waitForReply();
  const pages = { 1: 'Servers', 2: 'Models', 3: 'Automations', 4: 'Discover', ',': 'Settings' };
  for (const [key, name] of Object.entries(pages)) {
    await page.keyboard.press(`ControlOrMeta+${key}`);
    await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
  }
  await appProcess.quit();

  const destinations = parseDestinations(readFileSync(trace, 'utf8'));
  console.log(`  ${destinations.length} connections`);
  const expected = [ollama.url, server.url].map((url) => new URL(url).host);
  expect(new Set(destinations)).toEqual(new Set(expected));
});
