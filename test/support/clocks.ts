import { vi } from 'vitest';

/** A clock that advances only on request. */
export function createManualClock(start: string) {
  let now = new Date(start).getTime();
  /** As with real timers, `delayMs` counts elapsed time and ignores changes of the clock. */
  const timers = new Set<{ delayMs: number; callback: () => void }>();

  function advance(durationMs) {
    for (let remainingMs = durationMs; ;) {
      const [next] = [...timers].sort((a, b) => a.delayMs - b.delayMs);
      const stepMs = Math.min(remainingMs, next?.delayMs ?? Infinity);
      now += stepMs;
      remainingMs -= stepMs;
      for (const timer of timers) timer.delayMs -= stepMs;
      if (!next || next.delayMs > 0) return;
      timers.delete(next);
      next.callback();
    }
  }

  return {
    now: () => now,
    setTimer(delayMs, callback) {
      const timer = { delayMs, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance,
    /** Simulates sleep or a clock change: no timer advances. */
    jumpTo: (time: string) => void (now = new Date(time).getTime()),
    /** Waits until a timer is set, and advances to it. */
    async advanceToNextTimer() {
      await vi.waitUntil(() => timers.size > 0, { timeout: 20_000, interval: 5 });
      advance(Math.min(...[...timers].map(({ delayMs }) => delayMs)));
    },
  };
}

/** Real time, with every delay divided by 100. */
export const acceleratedClock = {
  now: () => Date.now(),
  setTimer(durationMs, callback) {
    const timer = setTimeout(() => callback(), durationMs / 100);
    return () => clearTimeout(timer);
  },
};
