import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chatOptionsSchema } from '../../../src/shared/chat.ts';
import { fillHistory, openStoreIn } from '../../support/history.ts';
import { createStdioConfig, REPOSITORY_DIRECTORY } from '../../support/test-servers.ts';

const SERVER_COUNT = 10;
const AUTOMATION_COUNT = 100;
const WATCHED_FILE_COUNT = 50_000;

/** Creates `messageCount` messages, including a 5,000-message chat, and ten servers. */
export async function createHomeDirectory(home, messageCount) {
  const dataDirectory = path.join(home, 'data');
  mkdirSync(dataDirectory, { recursive: true });
  const { longChatId, longChatTitle } = fillHistory(dataDirectory, {
    messages: messageCount,
    longChat: 5000,
    seed: Number(process.env.SEED ?? 1),
  });
  const store = openStoreIn(dataDirectory);
  const script = path.join(REPOSITORY_DIRECTORY, 'resources/letter-counter/index.js');
  for (let number = 1; number <= SERVER_COUNT; number++) {
    await store.servers.put(createStdioConfig(`counter-${number}`, process.execPath, [script]));
  }
  store.settings.update({ offeredFoundServers: true });
  store.close();
  return { home, longChatId, longChatTitle };
}

/** No automation is triggered while the benchmark runs. */
export function addAutomations(home) {
  const directory = path.join(home, 'watched');
  for (let number = 0; number < WATCHED_FILE_COUNT; number++) {
    const subdirectory = path.join(directory, String(number % 50));
    if (number < 50) mkdirSync(subdirectory, { recursive: true });
    writeFileSync(path.join(subdirectory, `scan-${number}.txt`), '');
  }
  const hour = (new Date().getHours() + 12) % 24;
  const schedules = [
    { kind: 'interval', minutes: 600 },
    { kind: 'daily', time: `${String(hour).padStart(2, '0')}:15`, weekdaysOnly: true },
    { kind: 'cron', expression: `*/10 ${hour} * * *` },
  ];
  const store = openStoreIn(path.join(home, 'data'));
  for (let number = 0; number < AUTOMATION_COUNT; number++) {
    const trigger =
      number === 0 ? { kind: 'folder', path: directory, on: ['created'] } : schedules[number % 3];
    const id = `automation-${number}`;
    const options = chatOptionsSchema.parse({});
    store.automations.put({ id, name: id, enabled: true, options, prompts: ['Report'], trigger });
  }
  store.close();
}
