import type { ChatSummary } from '../../../shared/chat.ts';

/** The sidebar's order: pinned chats first, then the newest. */
export function sortSidebarChats(chats: ChatSummary[]): ChatSummary[] {
  return chats
    .filter((chat) => !chat.automationId)
    .sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.updatedAt - a.updatedAt);
}

// `Intl` would load its locale data at every startup.
const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(
    ' ',
  );

interface Period {
  heading: string;
  start: number;
}

function getPeriod(time: number, now: number): Period {
  const today = new Date(now);
  const getMidnight = (daysBack: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysBack).getTime();
  const recent = [
    { heading: 'Today', start: getMidnight(0) },
    { heading: 'Yesterday', start: getMidnight(1) },
    { heading: 'Previous 7 days', start: getMidnight(7) },
    { heading: 'Previous 30 days', start: getMidnight(30) },
  ].find(({ start }) => time >= start);
  if (recent) return recent;

  const date = new Date(time);
  return {
    heading: `${MONTH_NAMES[date.getMonth()]} ${date.getFullYear()}`,
    start: new Date(date.getFullYear(), date.getMonth()).getTime(),
  };
}

/** Maps the id of each group's first chat to the group's heading. */
export function getGroupHeadings(
  sortedChats: ChatSummary[],
  now = Date.now(),
): Map<string, string> {
  const headings = new Map<string, string>();
  if (sortedChats[0]?.pinned) headings.set(sortedChats[0].id, 'Pinned');
  let periodStart = Infinity;
  for (const chat of sortedChats) {
    if (chat.pinned || chat.updatedAt >= periodStart) continue;
    const period = getPeriod(chat.updatedAt, now);
    headings.set(chat.id, period.heading);
    periodStart = period.start;
  }
  return headings;
}
