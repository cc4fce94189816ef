import { afterEach, expect, test, vi } from 'vitest';
import { getNextRunTime } from '../../../../src/main/automations/triggers/schedule.ts';
import { Scheduler } from '../../../../src/main/automations/triggers/scheduler.ts';
import { createManualClock } from '../../../support/clocks.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const createDailyTrigger = (time, weekdaysOnly = false) => ({ kind: 'daily', time, weekdaysOnly });

afterEach(() => vi.unstubAllEnvs());

/** Returns the clock, and the times (UTC, to the minute) at which the trigger has fired. */
function startScheduler(trigger, start, timeZone = 'UTC') {
  vi.stubEnv('TZ', timeZone);
  const clock = createManualClock(start);
  const firedTimes = [];
  const onDue = () => firedTimes.push(new Date(clock.now()).toISOString().slice(5, 16));
  new Scheduler(clock, onDue).set('one', trigger, clock.now());
  return { clock, firedTimes };
}

test('a weekday trigger skips the weekend', () => {
  const { clock, firedTimes } = startScheduler(
    createDailyTrigger('07:30', true),
    '2031-01-03T00:00Z',
  );
  clock.advance(4 * DAY_MS);
  expect(firedTimes).toEqual(['01-03T07:30', '01-06T07:30']);
});

test('a week of sleep causes one run, not one per missed time', () => {
  const { clock, firedTimes } = startScheduler(
    { kind: 'interval', minutes: 30 },
    '2031-01-01T00:00Z',
  );
  clock.advance(MINUTE_MS);
  clock.jumpTo('2031-01-08T12:00Z');
  clock.advance(40 * MINUTE_MS);
  expect(firedTimes).toEqual(['01-08T12:00', '01-08T12:30']);
});

test('a time that daylight saving time skips runs as soon as the clocks have changed', () => {
  const { clock, firedTimes } = startScheduler(
    createDailyTrigger('02:30'),
    '2031-03-29T12:00Z',
    'Europe/Berlin',
  );
  clock.advance(2 * DAY_MS);
  expect(firedTimes).toEqual(['03-30T01:00', '03-31T00:30']);
});

test('a time that comes twice when daylight saving time ends runs once', () => {
  const { clock, firedTimes } = startScheduler(
    createDailyTrigger('02:30'),
    '2031-10-25T12:00Z',
    'Europe/Berlin',
  );
  clock.advance(2 * DAY_MS);
  expect(firedTimes).toEqual([expect.stringMatching(/^10-26T0[01]:30$/), '10-27T01:30']);
});

test('a cron trigger does not fire repeatedly in the repeated hour', () => {
  const trigger = { kind: 'cron', expression: '*/20 * * * *' };
  const { clock, firedTimes } = startScheduler(trigger, '2031-10-26T01:05Z', 'Europe/Berlin');
  clock.advance(80 * MINUTE_MS);
  expect(firedTimes.slice(-2)).toEqual(['10-26T02:00', '10-26T02:20']);
  expect(firedTimes.length).toBeLessThanOrEqual(4);
});

test('a daily trigger follows the computer into another time zone', () => {
  const { clock, firedTimes } = startScheduler(createDailyTrigger('09:00'), '2031-01-01T00:00Z');
  clock.advance(MINUTE_MS);
  vi.stubEnv('TZ', 'America/New_York');
  clock.advance(DAY_MS);
  expect(firedTimes).toEqual(['01-01T14:00']);
});

test('a clock set back an hour repeats nothing, and one set back a year stalls nothing', () => {
  const { clock, firedTimes } = startScheduler(createDailyTrigger('09:00'), '2031-01-01T08:59Z');
  clock.advance(2 * MINUTE_MS);
  clock.jumpTo('2031-01-01T08:01Z');
  clock.advance(120 * MINUTE_MS);
  clock.jumpTo('2030-02-01T08:00Z');
  clock.advance(120 * MINUTE_MS);
  expect(firedTimes).toEqual(['01-01T09:00', '02-01T09:00']);
});

test.each([
  ['61 * * * *', 'minute'],
  ['* * * * * *', 'five fields'],
  ['0 0 30 2 *', 'never comes'],
])('the cron expression "%s" is rejected with its cause', (expression, cause) => {
  expect(() => getNextRunTime({ kind: 'cron', expression }, 0)).toThrow(cause);
});
