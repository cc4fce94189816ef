import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { VisibleText } from '../../../src/renderer/ui/visible-text.tsx';

const renderText = (text) =>
  renderToStaticMarkup(createElement(VisibleText, { text })).replace(/<[^>]+>/g, '');

test('direction, zero-width, tag and control characters show as code points', () => {
  expect(renderText('a\u202Eb\u200Bc\u{E0041}d\u001Be\rf')).toBe(
    'aU+202EbU+200BcU+E0041dU+001BeU+000Df',
  );
});

test('ordinary text in any script is left alone, with its tabs and line ends', () => {
  const text = 'café\t日本語\r\nשלום\n🙂';
  expect(renderText(text)).toBe(text);
});
