import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createBlockReader } from '../../../../src/renderer/ui/markdown/block-reader.ts';

const LINES = [
  ['', '', '', '', 'words', '# Title', '===', '---', '- item', '  - inner', '1. one', '2. two'],
  ['- [ ] task', '  indented', '    code', '\ttab', '```', '```js', '~~~', '> quote', '>'],
  ['| a | b |', '|---|---|', '$$', '\\[', '\\]', '[^n]: note', '<div>', '  '],
].flat();

test('incremental lexing yields the same blocks as lexing the complete text', async () => {
  const texts = fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' });
  await fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 9 }), (lines, stride) => {
      const text = lines.join('\n');
      const read = createBlockReader();
      for (let end = 0; end < text.length; end += stride) read(text.slice(0, end));
      const dropSpaces = (blocks) => blocks.filter(({ type }) => type !== 'space');
      expect(dropSpaces(read(text))).toEqual(dropSpaces(createBlockReader()(text)));
    }),
    { numRuns: 300 },
  );
});

test('stable blocks are not lexed again', () => {
  const read = createBlockReader();
  const text = '# Title\n\n- a\n- b\n\n```\ncode\n```\n\n> quote\n\nOne.\n\nTwo';
  const before = read(text);
  const after = read(`${text} more.`);
  const reused = after.filter((block) => block.type !== 'space' && before.includes(block));
  expect(reused.map(({ type }) => type)).toEqual(['heading', 'list', 'code', 'blockquote']);
});

test('text that was replaced is lexed from the start', () => {
  const read = createBlockReader();
  read('One.\n\nTwo.\n\nThree.\n\nFour.');
  expect(read('Other.').map(({ raw }) => raw)).toEqual(['Other.']);
});
