import { expect, test } from 'vitest';
import {
  getInitialRange,
  fitRange,
  getRangeAround,
  extendBackward,
  extendForward,
} from '../../../../src/renderer/features/chat/rendered-range.ts';

const LENGTH = 1000;
const countMessages = ({ start, end }, length = LENGTH) => Math.min(end, length) - start;

test('scrolling reaches both ends of a long chat with a bounded number of messages rendered', () => {
  let range = getRangeAround(LENGTH - 1, LENGTH);
  for (let step = 0; step < LENGTH; step++) {
    range = extendBackward(range, LENGTH);
    expect(countMessages(range)).toBeLessThanOrEqual(60);
  }
  expect(range.start).toBe(0);
  for (let step = 0; step < LENGTH; step++) {
    range = extendForward(range, LENGTH);
    expect(countMessages(range)).toBeLessThanOrEqual(60);
  }
  expect(range.end).toBe(Infinity);
});

test('a range at the end includes new messages and drops old ones', () => {
  expect(fitRange(getRangeAround(1, 2), 400)).toEqual({ start: 340, end: Infinity });
});

test('a chat opens with a viewport of short messages, or with one long one', () => {
  expect(countMessages(getInitialRange(LENGTH, () => 20))).toBeGreaterThan(8);
  expect(countMessages(getInitialRange(LENGTH, () => 20_000))).toBe(1);
});

test('a range past the end of a shorter branch moves to that end', () => {
  expect(fitRange(getRangeAround(500, LENGTH), 2)).toEqual({ start: 0, end: Infinity });
});
