import {
  Lexer,
  type Links,
  Marked,
  type MarkedToken,
  type Token,
  type TokenizerExtension,
  type TokensList,
} from 'marked';
import { type MathToken, mathSyntax } from './math-syntax.ts';
import { oversizeTableSyntax, tokenizeTable } from './table-syntax.ts';

export type MarkdownToken =
  | MarkedToken
  | MathToken
  | { type: 'note'; raw: string; label: string; text: string }
  | { type: 'note-mark'; raw: string; label: string };

const MAX_NESTING = 16;

const footnoteSyntax: TokenizerExtension[] = [
  {
    name: 'note',
    level: 'block',
    start: (source) => /\n\[\^[^\]\s]+\]:/.exec(source.slice(0, 2000))?.index,
    tokenizer(source) {
      const match = /^\[\^([^\]\s]{1,40})\]:[ \t]*(.*(?:\n[ \t]+\S.*)*)\n?/.exec(source);
      return match ? { type: 'note', raw: match[0], label: match[1], text: match[2] } : undefined;
    },
  },
  {
    name: 'note-mark',
    level: 'inline',
    tokenizer(source) {
      const match = /^\[\^([^\]\s]{1,40})\](?!\()/.exec(source);
      return match ? { type: 'note-mark', raw: match[0], label: match[1] } : undefined;
    },
  },
];

/** The only supported HTML tag: a table cell has no other syntax for a line break. */
const lineBreakSyntax: TokenizerExtension = {
  name: 'line-break',
  level: 'inline',
  tokenizer(source) {
    const match = /^<br ?\/?>/i.exec(source);
    return match ? { type: 'br', raw: match[0] } : undefined;
  },
};

const options = new Marked({
  breaks: true,
  extensions: [...mathSyntax, ...footnoteSyntax, lineBreakSyntax, oversizeTableSyntax],
  // Returning `undefined` disables a rule; `false` falls back to the default rule.
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    table: tokenizeTable,
    del: (source) => (source.startsWith('~~') ? false : undefined),
  },
}).defaults;

/** Treats content nested deeper than `MAX_NESTING` as plain text. */
class BoundedLexer extends Lexer {
  #depth = 0;

  override blockTokens(source: string, tokens: Token[] = [], clipped?: boolean): TokensList {
    this.#descend(source, tokens, () => super.blockTokens(source, tokens, clipped));
    return tokens as TokensList;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    this.#descend(source, tokens, () => super.inlineTokens(source, tokens));
    return tokens;
  }

  #descend(source: string, tokens: Token[], read: () => void): void {
    this.#depth += 1;
    if (this.#depth <= MAX_NESTING) read();
    else tokens.push({ type: 'text', raw: source, text: source, tokens: [] });
    this.#depth -= 1;
  }
}

/** Tokenizes blocks only. `lexInline` tokenizes the text inside them. */
export function lexBlocks(source: string): MarkdownToken[] {
  return new BoundedLexer(options).blockTokens(source) as MarkdownToken[];
}

export function lexInline(source: string, links: Links): MarkdownToken[] {
  const lexer = new BoundedLexer(options);
  lexer.tokens.links = links;
  return lexer.inlineTokens(source) as MarkdownToken[];
}

/** Compiles the lexer's large regular expressions ahead of their first use. */
export function compileRules(): void {
  const sample = '# a\n\n**b** *c* `d` [e](f) $g$\nh\n\n- i\n\n> j\n\n|k|\n|-|\n\n```\nl\n```';
  lexBlocks(sample);
  lexInline(sample, {});
}
