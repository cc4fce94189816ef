import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { Markdown } from '../../../../src/renderer/ui/markdown/markdown.tsx';
import { getRenderedText } from '../../../../src/renderer/ui/markdown/rendered-text.ts';
import { lexBlocks, lexInline } from '../../../../src/renderer/ui/markdown/syntax.ts';

const renderHtml = (text, streaming = false) =>
  renderToStaticMarkup(createElement(Markdown, { text, streaming }));
const renderText = (text) => renderHtml(text).replace(/<[^>]*>/g, '');
const findFormulas = (text) =>
  lexInline(text, {}).flatMap((token) => (token.type === 'math' ? [token.tex] : []));

describe('math', () => {
  test.each([
    ['Let $x$ be even.', ['x']],
    ['Take the $k$th term.', ['k']],
    ['So $ a + b = c $ holds.', ['a + b = c']],
    ['With $ n $ items and $2n$ steps.', ['n', '2n']],
    ['Area \\(\\pi r^2\\), or \\[ A = \\pi r^2 \\] in full.', ['\\pi r^2', 'A = \\pi r^2']],
    ['It costs $4, so $4 \\times n$ in all.', ['4 \\times n']],
    ['Both $a_1 * b_1$ and $a_2 * b_2$.', ['a_1 * b_1', 'a_2 * b_2']],
    ['设$x=1$，则$y=2$。', ['x=1', 'y=2']],
  ])('is found in %j', (text, expected) => {
    expect(findFormulas(text)).toEqual(expected);
  });

  test.each([
    'Tea is $3 and cake is $4.50.',
    'Between $20-$30, or $25/$35 with tax.',
    'From 5$ to 9$ a month.',
    'From 5 $ to 9 $ a month.',
    'Pay $7 here, or 8$ there.',
    '$12 + $8 = $20',
    '苹果$3，梨$ 4',
    'Set $HOME/$USER and ${PATH}:${OLD}.',
    'Join $this.$that',
    'Cheap is $, dear is $$, and dearer is $$$.',
    'Mid-range ($$) or cheap ($).',
    'An escaped \\$x\\$ and a source \\[2\\].',
    'In code, `$a$` stays.',
  ])('is not found in %j', (text) => {
    expect(findFormulas(text)).toEqual([]);
  });

  test.each(['$$\na\n- b\n=\nc\n$$', '\\[\na\n- b\n=\nc\n\\]'])(
    'on its own lines wins over lists and headings: %j',
    (block) => {
      const blocks = lexBlocks(`We get:\n${block}\nDone.`);
      expect(blocks.map(({ type }) => type)).toEqual(['paragraph', 'math', 'paragraph']);
      expect(blocks[1].tex).toBe('a\n- b\n=\nc');
    },
  );
});

describe('untrusted text', () => {
  test('HTML is shown as text, with the Markdown inside it', () => {
    const html = renderHtml(
      '<script>run()</script>\n\n<div onclick="run()">\n**bold**\n</div> <!-- hid -->',
    );
    expect(html).toContain('&lt;script&gt;run()&lt;/script&gt;');
    expect(html).toContain('<strong>bold</strong>');
    expect(html).toContain('hid');
    expect(html).not.toMatch(/<script|<div onclick/);
  });

  test.each([
    'javascript:run()',
    'JaVaScRiPt:run()',
    'java&#115;cript:run()',
    'file:///notes.txt',
    'data:text/html,hello',
    'satchel://install',
    '//example.test/a',
    '../index.html',
  ])('%s is not a link', (url) => {
    const html = renderHtml(`[a](${url}) ![b](${url}) [c]\n\n[c]: ${url}`);
    expect(html).not.toMatch(/<a |<img/);
  });

  test('a remote image becomes a link', () => {
    const html = renderHtml('![chart](https://example.test/c.png)');
    expect(html).not.toContain('<img');
    expect(html).toMatch(
      /<a href="https:\/\/example.test\/c.png".*target="_blank".*Picture: chart/,
    );
  });

  test.each(['> ', '- ', '1. ', '*a ', '[', '\\(a ', '$$a ', '[^'])(
    'thousands of nested %j lose no text',
    (opener) => {
      expect(renderText(`${opener.repeat(4000)}end`)).toContain('end');
    },
  );

  test('a wide header over many short rows is not padded into an oversized table', () => {
    const html = renderHtml(
      `Intro\n${'|a'.repeat(2000)}\n${'|-'.repeat(2000)}\n${'b\n'.repeat(2000)}end`,
    );
    expect(html).not.toContain('<td');
    expect(html).toContain('b\nend');
  });

  test('a label that is also a property of objects is plain text', () => {
    expect(renderText('[constructor]')).toBe('[constructor]');
  });
});

test('links and footnotes may be defined in a later block', () => {
  const html = renderHtml(
    'See [the guide][g].[^why] Not [^a-z].\n\nMore.\n\n[g]: https://example.test/?a=1&amp;b\n[^why]: It is *short*.',
  );
  expect(html).toContain('href="https://example.test/?a=1&amp;b"');
  expect(html).toMatch(/"Footnote 1"[^>]*>1<\/button><\/sup> Not \[\^a-z]/);
  expect(html).toMatch(/"Back from footnote 1"[^>]*>1<\/button><\/sup> It is <em>short/);
});

test('tables keep their alignment, escaped pipes and line breaks', () => {
  const html = renderHtml('| a | b |\n|:-:|--:|\n| x \\| y | 1<br>2 |');
  expect(html).toContain('<td style="text-align:center">x | y</td>');
  expect(html).toContain('<td style="text-align:right">1<br/>2</td>');
});

test.each([
  ['| $|x|$ | b |', ['$|x|$', 'b']],
  ['$P(a|b)$ | \\(|y|\\)', ['$P(a|b)$', '\\(|y|\\)']],
  ['| `a || b` | x \\| y |', ['`a || b`', 'x | y']],
  ['|5$|6$|', ['5$', '6$']],
  ['| $5 | $6 |', ['$5', '$6']],
])('the table row %j is split into %j', (row, expected) => {
  const source = `| $|h|$ | i |\n|---|---|\n${row}\n\nAfter.`;
  const blocks = lexBlocks(source);
  expect(blocks[0].header.map(({ text }) => text)).toEqual(['$|h|$', 'i']);
  expect(blocks[0].rows[0].map(({ text }) => text)).toEqual(expected);
  expect(blocks.map(({ raw }) => raw).join('')).toBe(source);
});

test.each([
  'Some **bold *phrase*** and `code`, un**believ**able &amp; \\*escaped\\*',
  '# A [link](https://example.test/a) and [another][b]\n\n[b]: https://example.test/b',
  '- [x] one\n  > ~~two~~\n\n1. three',
  '| a | *b* |\n|---|---|\n| c | d<br>e |',
])('getRenderedText(%j) matches the rendered page', (source) => {
  const expected = renderText(source).replace('&amp;', '&');
  expect(getRenderedText(source).replaceAll('\n', '')).toBe(expected);
});

test.each(['- [x] one\n- [ ] two', '- [x] one\n\n- [ ] two'])('%j is two tasks', (text) => {
  expect(renderText(text)).toBe('onetwo');
  expect(renderHtml(text).match(/type="checkbox"/g)).toHaveLength(2);
  expect(renderHtml(text).match(/checked/g)).toHaveLength(1);
});

test('entities are decoded once, and not in code', () => {
  expect(renderText('&copy; &amp;copy; `&copy;`')).toBe('© &amp;copy; &amp;copy;');
});

test('ranges written with a tilde are not struck out', () => {
  expect(renderHtml('3~4 or 5~6, ~~gone~~')).toContain('3~4 or 5~6, <del>gone</del>');
});

test('a list takes the direction of its text', () => {
  expect(renderHtml('1. שלום\n2. עולם')).toContain('<ol dir="rtl"');
});

test('syntax left open is closed only while the text streams', () => {
  expect(renderHtml('A **bold sta', true)).toContain('<strong>bold sta</strong>');
  expect(renderHtml('A **bold sta')).toContain('**bold sta');
  expect(renderHtml('A [link](https://exam', true)).not.toContain('<a ');
});

test('CRLF line endings render like LF', () => {
  const text = '# Title\n\n- a\n- b\n\n```js\nx\n```\n';
  expect(renderHtml(text.replaceAll('\n', '\r\n'))).toBe(renderHtml(text));
});
