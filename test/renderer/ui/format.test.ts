import { expect, test } from 'vitest';
import {
  formatBytes,
  formatCommand,
  formatCompact,
  formatCount,
  formatDate,
  formatDuration,
} from '../../../src/renderer/ui/format.ts';

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [999_900, '1 MB'],
  [522_653_767, '523 MB'],
  [4_661_224_676, '4.7 GB'],
])('%i bytes read as %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  [340.4, '340 ms'],
  [999.7, '1 s'],
  [2540, '2.5 s'],
  [59_800, '1 min 0 s'],
  [4_800_000, '1 h 20 min'],
])('%d ms read as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('counts are grouped, and their nouns agree', () => {
  expect(formatCount(1, 'tool')).toBe('1 tool');
  expect(formatCount(1200, 'reply', 'replies')).toBe('1,200 replies');
  expect(formatCompact(41_283)).toBe('41.3k');
});

test('near dates go by calendar day, and other years are named', () => {
  const now = new Date(2027, 2, 10, 0, 5).getTime();
  expect(formatDate(now - 600_000, now)).toMatch(/^Yesterday, /);
  expect(formatDate(new Date(2027, 2, 11, 23).getTime(), now)).toMatch(/^Tomorrow, /);
  expect(formatDate(new Date(2025, 2, 10).getTime(), now)).toContain('2025');
});

test('a command keeps its backslashes, and no word can pass for two', () => {
  const words = [String.raw`C:\My Tools\run`, '', 'a" "b', '-v'];
  expect(formatCommand(words)).toBe(String.raw`"C:\My Tools\run" "" "a\" \"b" -v`);
});
