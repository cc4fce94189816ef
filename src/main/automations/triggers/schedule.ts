import { Cron } from 'croner';
import type { Trigger } from '../../../shared/automations.ts';
import { AppError, toErrorInfo } from '../../../shared/errors.ts';

/** Returns the first run after `time`, or undefined for a trigger without a schedule. */
export function getNextRunTime(trigger: Trigger, time: number): number | undefined {
  if (trigger.kind === 'interval') return time + trigger.minutes * 60_000;
  if (trigger.kind === 'cron') return getNextCronTime(trigger.expression, time);
  if (trigger.kind !== 'daily') return undefined;
  const [hour, minute] = trigger.time.split(':').map(Number);
  return getNextCronTime(`${minute} ${hour} * * ${trigger.weekdaysOnly ? '1-5' : '*'}`, time);
}

export function listUpcomingRuns(trigger: Trigger, startTime: number, count: number): number[] {
  const next = count > 0 ? getNextRunTime(trigger, startTime) : undefined;
  return next === undefined ? [] : [next, ...listUpcomingRuns(trigger, next, count - 1)];
}

function getNextCronTime(expression: string, time: number): number {
  const createError = (cause: string): AppError =>
    new AppError({
      code: 'bad-cron',
      message: `"${expression}" is not a usable cron expression: ${cause}`,
    });
  if (!expression.startsWith('@') && expression.split(/\s+/).length !== 5) {
    throw createError('it needs five fields (minute, hour, day, month, weekday).');
  }
  let next: Date | null;
  try {
    const cron = new Cron(expression);
    next = cron.nextRun(new Date(time));
    // When daylight saving time ends, the result can be in the first pass of the repeated hour.
    while (next && next.getTime() <= time) next = cron.nextRun(next);
  } catch (error) {
    throw createError(`${toErrorInfo(error).message.replace('CronPattern: ', '')}.`);
  }
  if (!next) throw createError('that time never comes.');
  return next.getTime();
}
