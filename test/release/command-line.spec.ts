import { exec } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root } from '../support/app.ts';
import { expect, test } from './installed.ts';

test.describe.configure({ timeout: 15 * 60_000 });

const COUNTER = `"${path.join(root, 'resources/letter-counter/index.js')}"`;

/** Runs commands outside the checkout. */
function createShell(home, ollama) {
  const pathEntries = process.env.PATH.split(path.delimiter).filter(
    (entry) => !entry.startsWith(root),
  );
  const PATH = pathEntries.join(path.delimiter);
  // npm sets variables for this checkout, which a user's shell would not have.
  const inheritedVariables = Object.entries(process.env).filter(
    ([name]) => !/^(path$|npm_(package_|config_(local_|global_)?prefix$))/i.test(name),
  );
  const env = { ...Object.fromEntries(inheritedVariables), PATH, OLLAMA_HOST: ollama.url };
  return async (command) => (await promisify(exec)(command, { cwd: home, env })).stdout.trim();
}

async function expectAnswer(run, satchel, ollama) {
  ollama.reply(
    { calls: [{ name: 'count_letters', arguments: { text: 'bookkeeper', letter: 'e' } }] },
    ({ messages }) => messages.at(-1).content,
  );
  expect(await run(`"${satchel}" ask "How many e?" --server ${COUNTER} --yes`)).toBe(
    '"e" occurs 3 times in "bookkeeper".',
  );
}

const GIT_URL = `git+${pathToFileURL(root).href}`;
const GLOBAL_BIN = process.platform === 'win32' ? '' : 'bin';

test('the command line installs from npm pack, and answers', async ({ home, ollama }) => {
  const run = createShell(home, ollama);
  const archive = await run(`npm pack --silent "${root}"`);
  await run(`npm install --global --prefix "${home}" "./${archive}"`);
  await expectAnswer(run, path.join(home, GLOBAL_BIN, 'satchel'), ollama);
});

test('the command line installs from git into a project', async ({ home, ollama }) => {
  const run = createShell(home, ollama);
  await run(`npm install --prefix . "${GIT_URL}"`);
  await expectAnswer(run, path.join(home, 'node_modules/.bin/satchel'), ollama);
});

test('the command line installs from git globally', async ({ home, ollama }) => {
  const run = createShell(home, ollama);
  await run(`npm install --global --prefix "${home}" "${GIT_URL}"`);
  await expectAnswer(run, path.join(home, GLOBAL_BIN, 'satchel'), ollama);
});
