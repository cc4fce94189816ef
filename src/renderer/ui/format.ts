const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** 1.4 GB, in powers of 1,000 as Ollama counts. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  const amount = rounded / 1000 ** power;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${units[power]}`;
}

/** 12,345, or with a noun "1 tool" and "3 tools". */
export function formatCount(count: number, noun?: string, plural = `${noun}s`): string {
  // Not `toLocaleString`: its first call loads locale data, which the first screen would wait for.
  const number = String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
  return noun ? `${number} ${count === 1 ? noun : plural}` : number;
}

/** 12.3k, where space is short. */
export function formatCompact(count: number): string {
  const text = count.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });
  return text.replace('K', 'k');
}

/** 340 ms, 2.5 s, 3 min 5 s, 1 h 20 min. */
export function formatDuration(ms: number): string {
  if (Math.round(ms) < SECOND_MS) return `${Math.round(ms)} ms`;
  if (ms < 10 * SECOND_MS) return `${Number((ms / SECOND_MS).toFixed(1))} s`;
  const seconds = Math.round(ms / SECOND_MS);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Calendar days from `time` to `now`; rounding absorbs a clock change in between. */
function countDaysAgo(time: number, now: number): number {
  const getMidnight = (timestamp: number): number => new Date(timestamp).setHours(0, 0, 0, 0);
  return Math.round((getMidnight(now) - getMidnight(time)) / DAY_MS);
}

/** "Today, 09:30" or "Mon, Mar 4, 09:30", in the user's locale. */
export function formatDate(time: number, now = Date.now()): string {
  const date = new Date(time);
  const sameYear = date.getFullYear() === new Date(now).getFullYear();
  const day =
    ['Tomorrow', 'Today', 'Yesterday'][countDaysAgo(time, now) + 1] ??
    date.toLocaleDateString(undefined, {
      day: 'numeric',
      month: 'short',
      ...(sameYear ? { weekday: 'short' } : { year: 'numeric' }),
    });
  return `${day}, ${date.toLocaleTimeString(undefined, { timeStyle: 'short' })}`;
}

/** Formats a command for display, and quotes each argument whose boundaries would be ambiguous. */
export function formatCommand(words: string[]): string {
  const quote = (word: string): string => `"${word.replaceAll('"', String.raw`\"`)}"`;
  return words.map((word) => (/^[^\s"]+$/.test(word) ? word : quote(word))).join(' ');
}
