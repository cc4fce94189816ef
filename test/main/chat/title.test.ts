import { expect, test } from 'vitest';
import { getTitle } from '../../../src/main/chat/title.ts';

const createParts = (text) => [{ type: 'text', text }];

test('a title is the first words, truncated between words and never inside a grapheme', () => {
  expect(getTitle(createParts('  Plan\n a   trip '))).toBe('Plan a trip');
  expect(getTitle(createParts('lantern '.repeat(20)))).toMatch(/^(lantern )+lantern…$/);
  expect(getTitle(createParts('🧑‍🚀'.repeat(70)))).toBe(`${'🧑‍🚀'.repeat(60)}…`);
});
