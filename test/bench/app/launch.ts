import { setTimeout as sleep } from 'node:timers/promises';
import { getMedian } from './metrics.ts';
import { startApp } from './packaged-apps.ts';

const LAUNCH_COUNT = 5;
/** Attaching earlier would slow the launch that is being timed. */
const ATTACH_DELAY_MS = 1800;
/** V8 compacts its heaps about 30 s after a launch. */
const SETTLE_MS = 40_000;
const IDLE_MS = 20_000;

/** Satchel's first paint already includes the focused composer. */
async function measureFirstPaint({ program, ...environment }) {
  const app = await startApp(program, environment);
  try {
    await sleep(ATTACH_DELAY_MS);
    const page = await app.connect();
    const paint = await page.waitForFunction(() => {
      const [entry] = performance.getEntriesByName('first-contentful-paint');
      const isUsable = !window.satchel || document.activeElement.ariaLabel === 'Message';
      return entry && isUsable && performance.timeOrigin + entry.startTime;
    });
    return (await paint.jsonValue()) - app.startedAt;
  } finally {
    await app.close();
  }
}

/** Returns each subject's median. Subjects alternate, and the first round warms the disk cache. */
export async function measureLaunchTimes(...subjects) {
  const times = subjects.map(() => []);
  for (let round = 0; round <= LAUNCH_COUNT; round++) {
    for (const [index, subject] of subjects.entries())
      times[index].push(await measureFirstPaint(subject));
  }
  return times.map((samples) => getMedian(samples.slice(1)));
}

export async function measureIdle({ program, ...environment }) {
  const app = await startApp(program, environment);
  try {
    await sleep(SETTLE_MS);
    const before = app.getCpuMs();
    await sleep(IDLE_MS);
    return {
      memory: app.getMemoryMiB(),
      cpuPercent: ((app.getCpuMs() - before) / IDLE_MS) * 100,
    };
  } finally {
    await app.close();
  }
}
