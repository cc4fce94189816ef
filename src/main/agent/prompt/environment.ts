import type { Adjustment } from '../../../shared/trace.ts';
import type { Conversation, Tool } from '../task.ts';
import { fitsIn, truncateToTokens } from './tokens.ts';

const WINDOW_SHARE = 0.08;
const MAX_SERVER_TOKENS = 4000;
const CALENDAR_DAY_COUNT = 7;

/** Each server's directories and instructions, sharing a fixed part of the context window. */
export function describeServers(
  tools: Tool[],
  { model, getServerContext }: Conversation,
): { text: string; adjustments: Adjustment[] } {
  const names = new Map(tools.map(({ serverId, serverName }) => [serverId, serverName]));
  const servers = [...names].flatMap(([serverId, name]) => {
    const { directories = [], instructions } = getServerContext(serverId) ?? {};
    const location = directories.length > 0 && `Works in ${directories.join(', ')}`;
    const text = [location, instructions].filter(Boolean).join('\n');
    return text ? [{ name, text }] : [];
  });
  const share = Math.min(model.contextWindow * WINDOW_SHARE, MAX_SERVER_TOKENS) / servers.length;
  return {
    text: servers
      .map(({ name, text }) => `About ${name}: ${truncateToTokens(text, share)}`)
      .join('\n'),
    adjustments: servers
      .filter(({ text }) => !fitsIn(text, share))
      .map(({ name }) => ({ kind: 'shortened', text: `The instructions of ${name}` })),
  };
}

function formatDay(dayOffset: number): string {
  const day = new Date();
  day.setDate(day.getDate() + dayOffset);
  // The Swedish locale writes ISO 8601 dates, in local time.
  return `${day.toLocaleDateString('en', { weekday: 'long' })} ${day.toLocaleDateString('sv')}`;
}

/**
 * Has no time of day, so that the host's prompt cache lasts until midnight. With `hasCalendar`
 * it lists the coming days, because a small model cannot compute them.
 */
export function describeDate(hasCalendar: boolean): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const today = `Today is ${formatDay(0)}, time zone ${timeZone}.`;
  if (!hasCalendar) return today;
  const days = Array.from({ length: CALENDAR_DAY_COUNT }, (_, index) => formatDay(index + 1));
  return `${today} Next: ${days.join(', ')}.`;
}
