import { decodeHTMLStrict } from 'entities/decode';
import type { Token } from 'marked';
import { collectDefinitions } from './definitions.ts';
import { lexBlocks, lexInline, type MarkdownToken } from './syntax.ts';

/** Returns the text that `<Markdown>` displays for `source`, one block or cell per line. */
export function getRenderedText(source: string): string {
  const blocks = lexBlocks(source.replaceAll(/\r\n?/g, '\n'));
  const { links } = collectDefinitions(blocks);

  const joinTokens = (tokens: Token[], separator: string, getText = getInlineText): string =>
    (tokens as MarkdownToken[]).map(getText).join(separator);
  const renderInline = ({ text }: { text: string }): string =>
    joinTokens(lexInline(text, links), '');

  function getInlineText(token: MarkdownToken): string {
    switch (token.type) {
      case 'text':
        return decodeHTMLStrict(token.raw);
      case 'strong':
      case 'em':
      case 'del':
      case 'link':
        return joinTokens(token.tokens, '');
      case 'math':
        return token.tex;
      default:
        return 'text' in token ? token.text : '\n';
    }
  }

  function getBlockText(token: MarkdownToken): string {
    switch (token.type) {
      case 'paragraph':
      case 'text':
      case 'heading':
      case 'note':
        return renderInline(token);
      case 'list':
        return joinTokens(token.items, '\n', getBlockText);
      case 'list_item':
      case 'blockquote':
        return joinTokens(token.tokens, '\n', getBlockText);
      case 'table':
        return [token.header, ...token.rows].flat().map(renderInline).join('\n');
      default:
        return getInlineText(token);
    }
  }

  return joinTokens(blocks, '\n', getBlockText);
}
