import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DirectoryWatcher } from '../../../../src/main/automations/triggers/directory-watcher.ts';
import { createManualClock } from '../../../support/clocks.ts';
import { waitUntil } from '../../../support/chat-fixture.ts';
import { createTemporaryDirectory } from '../../../support/server-manager-fixture.ts';

async function startWatcher() {
  const root = createTemporaryDirectory();
  writeFileSync(path.join(root, 'old.txt'), 'old');
  const clock = createManualClock('2031-01-01');
  const watcher = new DirectoryWatcher({ root, clock, saveBaseline() {}, onSettled() {} });
  onTestFinished(() => watcher.close());

  /** Runs one scan, and returns the settled changes. */
  async function scan() {
    const { latestSnapshot, errorMessage } = watcher;
    await clock.advanceToNextTimer();
    await waitUntil(
      () => watcher.latestSnapshot !== latestSnapshot || watcher.errorMessage !== errorMessage,
    );
    return watcher.listChanges().map(({ kind, file }) => `${kind} ${file}`);
  }

  await scan();
  return { root, watcher, scan, getPath: (file) => path.join(root, file) };
}

test('a file is reported only once it has stopped growing', async () => {
  const { scan, getPath } = await startWatcher();
  for (let index = 0; index < 3; index++) {
    appendFileSync(getPath('video.mp4'), 'more');
    expect(await scan()).toEqual([]);
  }
  expect(await scan()).toEqual(['created video.mp4']);
});

test('a file that keeps changing delays the others only until the timeout', async () => {
  const { scan, getPath } = await startWatcher();
  writeFileSync(getPath('letter.txt'), 'whole');
  let changes = [];
  for (let index = 0; index < 25 && changes.length === 0; index++) {
    appendFileSync(getPath('server.log'), 'line\n');
    changes = await scan();
  }
  expect(changes).toEqual(['created letter.txt']);
});

test('new subdirectories are followed, and hidden or unfinished files are not reported', async () => {
  const { scan, getPath } = await startWatcher();
  mkdirSync(getPath('inbox'));
  for (const name of ['.DS_Store', 'movie.mp4.crdownload', '~$report.docx'])
    writeFileSync(getPath(name), 'x');
  expect(await scan()).toEqual([]);
  writeFileSync(getPath('inbox/a.txt'), 'a');
  await scan();
  rmSync(getPath('old.txt'));
  await scan();
  expect(await scan()).toEqual([`created ${path.join('inbox', 'a.txt')}`, 'deleted old.txt']);
});

test('a missing directory is an error, not a mass deletion, and is watched again when it returns', async () => {
  const { root, watcher, scan } = await startWatcher();
  rmSync(root, { recursive: true });
  expect(await scan()).toEqual([]);
  expect(watcher.errorMessage).toContain(root);
  mkdirSync(root);
  await scan();
  expect(watcher.errorMessage).toBeUndefined();
});
