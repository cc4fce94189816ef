import { setTimeout as sleep } from 'node:timers/promises';
import { SEARCHES } from '../../support/history.ts';
import { createTestServerConfig } from '../../support/test-servers.ts';
import { getMedian, getPercentile, measureDurationMs } from './metrics.ts';
import { LAST_WORD, createLongReply, TOKEN_INTERVAL_MS, measureThreadTime } from './long-reply.ts';

const OPEN_COUNT = 7;
const REPLY_COUNT = 200;
const TYPED_TEXT = 'the quick brown fox jumps over the lazy dog ';

const getComposer = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
const invoke = (page, ...call) =>
  page.evaluate(async (args) => (await window.satchel.invoke(...args)).value, call);

async function waitUntil(check) {
  while (!(await check())) await sleep(100);
}

export function waitForServers(page) {
  return waitUntil(async () => {
    const views = await invoke(page, 'servers.list');
    return views.length > 0 && views.every(({ status }) => status.state === 'ready');
  });
}

/** From the click in the sidebar to the frame that shows the last message. Leaves the chat open. */
export async function measureOpenTimes(page, title) {
  const times = [];
  for (let count = 0; count < OPEN_COUNT; count++) {
    await page.keyboard.press('Control+N');
    const button = page.getByRole('navigation').getByText(title, { exact: true });
    await button.hover();
    await sleep(500);
    const time = await button.evaluate(async (element) => {
      const start = performance.now();
      element.click();
      const isShown = () =>
        [...document.querySelectorAll('article')]
          .at(-1)
          ?.checkVisibility({ visibilityProperty: true });
      while (!isShown()) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    });
    times.push(time);
  }
  return { first: times[0], median: getMedian(times) };
}

export async function measureSearchTime(page) {
  const times = await page.evaluate(
    async (queries) => {
      const durations = [];
      for (const query of queries) {
        const start = performance.now();
        await window.satchel.invoke('chats.search', { query });
        durations.push(performance.now() - start);
      }
      return durations;
    },
    [...SEARCHES, ...SEARCHES, ...SEARCHES],
  );
  return getPercentile(times, 0.95);
}

/** Records the longest task, and the latency from each key press to its frame. */
function startMonitoring(page) {
  return page.evaluate(() => {
    const monitor = (window.monitor = { longestTask: 0, echoes: [], completedCount: 0 });
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries())
        monitor.longestTask = Math.max(monitor.longestTask, duration);
    }).observe({ type: 'longtask' });
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() =>
        setTimeout(() => monitor.echoes.push(performance.now() - timeStamp)),
      ),
    );
    addEventListener('satchel:message.changed', () => monitor.completedCount++);
  });
}

/** Types continuously during a long reply in the open chat. */
export async function measureStreaming(page, ollama) {
  ollama.otherwise(({ tools }) =>
    tools ? { text: createLongReply(), pace: TOKEN_INTERVAL_MS } : 'A summary.',
  );
  await getComposer(page).fill('Write at length');
  await sleep(1000);
  await startMonitoring(page);
  const cpu = await measureThreadTime(page, async () => {
    await page.keyboard.press('Enter');
    while (!(await page.evaluate(() => window.monitor.completedCount)))
      await page.keyboard.type(TYPED_TEXT.slice(0, 10), { delay: 120 });
  });
  await page.getByRole('article').last().getByText(LAST_WORD).waitFor();
  await getComposer(page).clear();
  const { longestTask, echoes } = await page.evaluate(() => window.monitor);
  return { cpu, longestTask, echo: getPercentile(echoes, 0.95) };
}

/** Returns the ratio of memory after 400 replies to memory after the first 200. */
export async function measureMemoryGrowth(app, page, ollama) {
  const session = await page.context().newCDPSession(page);
  ollama.otherwise({ text: createLongReply().slice(0, 400).join('') });
  async function measureAfterReplies() {
    for (let count = 0; count < REPLY_COUNT; count++) {
      if (count % 20 === 0) await page.keyboard.press('Control+N');
      const before = await page.evaluate(() => window.monitor.completedCount);
      await page.keyboard.insertText(`Question ${count}`);
      await page.keyboard.press('Enter');
      await page.waitForFunction((count) => window.monitor.completedCount > count, before);
    }
    await session.send('HeapProfiler.collectGarbage');
    await sleep(10_000);
    return app.getMemoryMiB();
  }
  const warm = await measureAfterReplies();
  return (await measureAfterReplies()) / warm;
}

/** From approving the call to the reply that follows its 50 MB result. */
export async function measureLargeResult(page, ollama) {
  await invoke(page, 'servers.add', { drafts: [createTestServerConfig('features')] });
  await waitForServers(page);
  const counters = (await invoke(page, 'servers.list')).slice(0, -1);
  for (const { config } of counters)
    await invoke(page, 'servers.update', { ...config, offByDefault: true });
  ollama.reply({ calls: [{ name: 'big', arguments: { bytes: 50_000_000 } }] }, 'That was large.');
  await page.keyboard.press('Control+N');
  await getComposer(page).fill('Fetch it');
  await page.keyboard.press('Enter');
  const allow = page.getByRole('button', { name: 'Allow once' });
  await allow.hover();
  await startMonitoring(page);
  const time = await measureDurationMs(async () => {
    await allow.click();
    await page.waitForFunction(() => window.monitor.completedCount);
  });
  await page.getByRole('article').last().getByText('That was large.').waitFor();
  return { time, longestTask: await page.evaluate(() => window.monitor.longestTask) };
}
