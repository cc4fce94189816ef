import cronstrue from 'cronstrue';
import type { Trigger } from '../../../shared/automations.ts';
import { formatCount } from '../../ui/format.ts';

export function describeTrigger(trigger: Trigger): string {
  switch (trigger.kind) {
    case 'manual':
      return 'By hand';
    case 'interval': {
      const { minutes } = trigger;
      const period =
        minutes % 60 === 0 ? formatCount(minutes / 60, 'hour') : formatCount(minutes, 'minute');
      return `Every ${period.replace(/^1 /, '')}`;
    }
    case 'daily':
      return `${trigger.weekdaysOnly ? 'Weekdays' : 'Every day'} at ${trigger.time}`;
    case 'cron':
      return cronstrue.toString(trigger.expression, {
        throwExceptionOnParseError: false,
        use24HourTimeFormat: true,
      });
    case 'folder': {
      const kinds = new Intl.ListFormat('en', { type: 'disjunction' }).format(trigger.on);
      return `When files are ${kinds} in ${trigger.path}`;
    }
  }
}
