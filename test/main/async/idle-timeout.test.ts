import { getEventListeners } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IdleTimeout } from '../../../src/main/async/idle-timeout.ts';

const createTimeout = (signal = new AbortController().signal) =>
  new IdleTimeout(1000, signal, () => new Error('idle'));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('the countdown restarts on reset and after the last of overlapping pauses', () => {
  const timeout = createTimeout();
  vi.advanceTimersByTime(900);
  timeout.reset();
  vi.advanceTimersByTime(900);
  for (const pause of [timeout.pause(), timeout.pause()]) {
    vi.advanceTimersByTime(5000);
    pause[Symbol.dispose]();
  }
  vi.advanceTimersByTime(999);
  expect(timeout.signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(timeout.signal.reason.message).toBe('idle');
});

test('the reason of the parent signal is forwarded', () => {
  const parent = new AbortController();
  const timeout = createTimeout(parent.signal);
  parent.abort('stopped');
  expect(timeout.signal.reason).toBe('stopped');
  expect(createTimeout(parent.signal).signal.reason).toBe('stopped');
});

test('disposal leaves no timer and no listener, even after a late reset', () => {
  const { signal } = new AbortController();
  const timeout = createTimeout(signal);
  timeout[Symbol.dispose]();
  timeout.reset();
  expect(vi.getTimerCount()).toBe(0);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});
