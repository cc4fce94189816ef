import type { Trigger } from '../../../shared/automations.ts';
import type { Clock } from './clock.ts';
import { getNextRunTime } from './schedule.ts';

/** Timers stop during sleep and ignore clock changes, so the clock is polled at this interval. */
const POLL_INTERVAL_MS = 30_000;
const DAY_MS = 86_400_000;

/** Calls `onDue` once when a schedule is due, however many of its times have passed. */
export class Scheduler {
  readonly #clock: Clock;
  readonly #onDue: (id: string) => void;
  readonly #entries = new Map<string, { trigger: Trigger; lastDueTime: number }>();
  #cancelTimer: (() => void) | undefined;

  constructor(clock: Clock, onDue: (id: string) => void) {
    this.#clock = clock;
    this.#onDue = onDue;
  }

  /** For a schedule that has never been due, `lastDueTime` is when it was enabled. */
  set(id: string, trigger: Trigger, lastDueTime: number): void {
    this.#entries.set(id, { trigger, lastDueTime });
    this.#schedulePoll(0);
  }

  delete(id: string): void {
    this.#entries.delete(id);
  }

  getLastDueTime(id: string): number | undefined {
    return this.#entries.get(id)?.lastDueTime;
  }

  getNextRunTime(id: string): number | undefined {
    const entry = this.#entries.get(id);
    return entry && getNextRunTime(entry.trigger, entry.lastDueTime);
  }

  close(): void {
    this.#entries.clear();
    this.#cancelTimer?.();
  }

  #schedulePoll(delayMs: number): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.#clock.setTimer(delayMs, () => this.#poll());
  }

  #poll(): void {
    const now = this.#clock.now();
    let delayMs = POLL_INTERVAL_MS;
    for (const [id, entry] of this.#entries) {
      // A clock set back a little must not repeat today's run; one set back far must not stall it.
      const toleranceMs = entry.trigger.kind === 'interval' ? 0 : DAY_MS;
      if (entry.lastDueTime > now + toleranceMs) entry.lastDueTime = now;
      let nextRunTime = this.getNextRunTime(id) ?? Infinity;
      if (nextRunTime <= now) {
        entry.lastDueTime = now;
        nextRunTime = this.getNextRunTime(id) ?? Infinity;
        this.#onDue(id);
      }
      delayMs = Math.min(delayMs, nextRunTime - now);
    }
    if (this.#entries.size > 0) this.#schedulePoll(delayMs);
  }
}
