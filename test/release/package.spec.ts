import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listPackage } from '@electron/asar';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import {
  makeDocx,
  makePdf,
  createParagraph,
  SCANNED_PAGE,
  createTextPage,
} from '../support/documents.ts';
import { addServer } from '../support/e2e-actions.ts';
import { getTranscript } from '../support/transcript.ts';
import { expect, listNodeExecutables, test } from './installed.ts';

const NOBODY_UID = 65534;

test('the fuses are set', async ({ installed }) => {
  const wire = await getCurrentFuseWire(installed.executable);
  const expected = {
    RunAsNode: false,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    EnableEmbeddedAsarIntegrityValidation: true,
    OnlyLoadAppFromAsar: true,
  };
  const actual = Object.keys(expected).map((name) => [
    name,
    wire[FuseV1Options[name]] === FuseState.ENABLE,
  ]);
  expect(Object.fromEntries(actual)).toEqual(expected);
});

test('the payload is small, contains nothing unused, and names its licences', ({ installed }) => {
  const getPath = (name) => path.join(installed.resources, name);
  const files = readdirSync(getPath('.'), { recursive: true }).map((name) =>
    statSync(getPath(name)),
  );
  const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 1e6;
  console.log(`  payload: ${megabytes.toFixed(1)} MB`);
  expect(megabytes).toBeLessThan(25);

  const packed = listPackage(getPath('app.asar'), { isPack: false });
  expect(packed.filter((name) => /\.(map|ts|tsx|ttf|woff|[ch]|cpp)$/.test(name))).toEqual([]);
  expect(packed.filter((name) => name.endsWith('.node'))).toHaveLength(1);

  const notices = readFileSync(getPath('NOTICES.txt'), 'utf8');
  // One each from main, the page, a worker and a style sheet.
  for (const name of ['ajv', 'react-dom', 'highlight.js', '@fontsource-variable/inter']) {
    expect(notices).toContain(`\n${name} `);
  }
  expect(notices).toContain('SIL OPEN FONT LICENSE');
});

/** As root, gives `home` and the display to an unprivileged user. Otherwise does nothing. */
function prepareUnprivilegedUser(home) {
  if (process.getuid?.() !== 0) return {};
  const XAUTHORITY = path.join(home, '.Xauthority');
  if (process.env.XAUTHORITY) copyFileSync(process.env.XAUTHORITY, XAUTHORITY);
  execFileSync('chown', ['-R', `${NOBODY_UID}:${NOBODY_UID}`, home]);
  return { uid: NOBODY_UID, gid: NOBODY_UID, env: { XAUTHORITY } };
}

test('an ordinary user pastes a first server, though the app has no Node on its PATH', async ({
  installed,
  start,
  home,
  ollama,
}) => {
  const { env, ...user } = prepareUnprivilegedUser(home);
  const node = listNodeExecutables().find((file) => spawnSync(file, ['-v'], user).status === 0);
  expect(node, 'a Node that this user may run, for the server').toBeDefined();
  writeFileSync(path.join(home, '.profile'), `PATH='${path.dirname(node)}':$PATH\n`);
  const appProcess = start([installed.executable], {
    ...user,
    sandbox: true,
    env: { ...env, PATH: path.join(home, 'nothing'), SHELL: '/bin/sh' },
  });
  const app = await appProcess.attach();
  const { reply, getButton, waitForReply } = getTranscript(app);

  await test.step('paste, ask and approve', async () => {
    const line = await app.invoke('import.example');
    // Windows has no login shell that could say where Node is.
    const pasted = process.platform === 'win32' ? line.replace('node', `"${node}"`) : line;
    await addServer(app, pasted, 'count_letters');
    await app.page.keyboard.press('ControlOrMeta+N');
    ollama.reply(
      { calls: [{ name: 'count_letters', arguments: { text: 'Assessess', letter: 's' } }] },
      ({ messages }) => messages.at(-1).content,
    );
    await app.send('How many times is s in "Assessess"?');
    await getButton('Allow once').click();
    await expect(reply).toContainText('"s" occurs 6 times');
    await waitForReply();
  });

  await test.step('what loads on demand is in the package', async () => {
    const documents = {
      'lease.pdf': makePdf([createTextPage('The rent is 740.'), SCANNED_PAGE]),
      'minutes.docx': makeDocx(createParagraph('We meet on Thursday.')),
    };
    for (const [name, bytes] of Object.entries(documents)) {
      writeFileSync(path.join(home, name), bytes);
    }
    const fileChooser = app.page.waitForEvent('filechooser');
    await app.page.getByRole('button', { name: 'Attach files' }).click();
    await (await fileChooser).setFiles(Object.keys(documents).map((name) => path.join(home, name)));
    await expect(app.page.getByText('1 of 2 pages')).toBeVisible();
    await expect(app.page.getByText('20 characters')).toBeVisible();

    const rows = Array.from({ length: 50 }, (_, index) => `crate ${index},3`);
    writeFileSync(path.join(home, 'crates.csv'), ['name,kg', ...rows].join('\n'));
    await app.page.locator('input[type=file]').first().setInputFiles(path.join(home, 'crates.csv'));
    await expect(app.page.getByText('547 characters')).toBeVisible();
    ollama.reply(({ messages }) => {
      const [, table] = /SQLite table (\w+)/.exec(messages.at(-1).content);
      return {
        calls: [{ name: 'query_table', arguments: { sql: `SELECT SUM(kg) FROM ${table}` } }],
      };
    });
    ollama.reply('$$\\sqrt{x}$$\n\n```python\nreturn 1\n```');
    await app.send('Work it out.');
    await expect(reply.locator('.hljs-keyword')).toHaveText('return');
    const listLoadedFonts = () =>
      [...document.fonts].filter(({ status }) => status === 'loaded').map(({ family }) => family);
    await expect.poll(() => app.page.evaluate(listLoadedFonts)).toContain('KaTeX_Math');
    expect(ollama.requests.at(-1).messages.at(-1).content).toContain('150');
  });

  await appProcess.quit();
  expect(await appProcess.exited).toEqual([0, null]);
});
