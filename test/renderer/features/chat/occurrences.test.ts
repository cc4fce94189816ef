import { expect, test } from 'vitest';
import {
  findOccurrences,
  findSearchTerms,
} from '../../../../src/renderer/features/chat/occurrences.ts';

test.each([
  ['cafe', 'Café, CAFE and cafe\u0301s', ['Café', 'CAFE', 'cafe\u0301']],
  ['crème', 'creme', ['creme']],
  ['strasse', 'Große Straße 4', ['Straße']],
  ['s', 'Maß', ['ß']],
  ['fig', '🌳 ﬁg, ｆｉｇ', ['ﬁg', 'ｆｉｇ']],
  ['οδος', 'Η ΟΔΌΣ', ['ΟΔΌΣ']],
  ['a.(', 'ab( a.(', ['a.(']],
  ['\u0301', 'é', []],
])('%s is found in %s with its original spelling', (query, text, expected) => {
  const found = findOccurrences(query, text).map(({ start, end }) => text.slice(start, end));
  expect(found).toEqual(expected);
});

test.each([
  [['art'], 'We start with art.', [14]],
  [['Some **bold'], 'Some bold phrase', [0, 5]],
  [['red kite'], 'A red hen and a red kite', [16]],
  [['京都'], '東京都', [1]],
])('the search terms %j start in %j at %j', (terms, text, expected) => {
  expect(findSearchTerms(terms, text).map(({ start }) => start)).toEqual(expected);
});
