import { expect, test } from 'vitest';
import { highlight } from '../../../../src/renderer/ui/markdown/highlight.ts';

const docstring = `"""\n${'if this were code\n'.repeat(80)}"""`;
const code = `${'total = 1\n'.repeat(70)}${docstring}\n${'print(total)\n'.repeat(150)}`;
const getText = ({ spans }) => spans.map(({ text }) => text).join('');

test.each(['python', 'no-such-language', '', 'constructor'])(
  'chunks of %j are complete lines that concatenate to the code',
  (language) => {
    const chunks = highlight(code, language);
    expect(chunks.length).toBeGreaterThan(2);
    expect(chunks.map(getText).join('')).toBe(code);
    for (const chunk of chunks) {
      expect(getText(chunk)).toHaveLength(chunk.length);
      expect(getText(chunk)).toMatch(/(?:^|\n)$/);
    }
  },
);

test('a multi-line string stays in one chunk', () => {
  const spans = highlight(code, 'py').flatMap((chunk) => chunk.spans);
  expect(spans).toContainEqual({ text: docstring, scope: 'hljs-string' });
});
