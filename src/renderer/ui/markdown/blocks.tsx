import type { Token, Tokens } from 'marked';
import { memo, type ReactNode } from 'react';
import { Code } from './code.tsx';
import { getTextDirection } from './direction.ts';
import { FootnoteNumber } from './footnote.tsx';
import { Formula } from './formula.tsx';
import { Inline } from './inline.tsx';
import type { MarkdownToken } from './syntax.ts';
import { Table } from './table.tsx';

interface Props<Kind> {
  token: Kind;
  /** True for the block that is still streaming. */
  open: boolean;
}

function haveSameSource(before: Props<{ raw: string }>, after: Props<{ raw: string }>): boolean {
  return before.open === after.open && before.token.raw === after.token.raw;
}

export function Blocks({ tokens, open }: { tokens: Token[]; open: boolean }): ReactNode {
  const blocks = (tokens as MarkdownToken[]).filter(({ type }) => type !== 'space');
  return blocks.map((token, index) => (
    <Block key={index} token={token} open={open && index === blocks.length - 1} />
  ));
}

const Block = memo(function Block({ token, open }: Props<MarkdownToken>): ReactNode {
  switch (token.type) {
    case 'paragraph':
    case 'text':
      return <Paragraph token={token} open={open} />;
    case 'heading':
      return <Heading token={token} open={open} />;
    case 'code':
      return <Code code={token.text} language={token.lang?.split(/\s/)[0]} open={open} />;
    case 'list':
      return <List token={token} open={open} />;
    case 'table':
      return <Table token={token} />;
    case 'blockquote':
      return (
        <blockquote dir={getTextDirection(token.text)}>
          <Blocks tokens={token.tokens} open={open} />
        </blockquote>
      );
    case 'math':
      return <Formula tex={token.tex} display />;
    case 'note':
      return <Note label={token.label} text={token.text} />;
    case 'hr':
      return <hr />;
    case 'checkbox':
      return null;
    default:
      return <p>{token.raw}</p>;
  }
}, haveSameSource);

function Paragraph({ token, open }: Props<Tokens.Paragraph | Tokens.Text>): ReactNode {
  const startsTask = token.tokens?.[0]?.type === 'checkbox';
  return (
    <p dir="auto">
      <Inline text={startsTask ? token.text.replace(/^\[.\] /, '') : token.text} open={open} />
    </p>
  );
}

/** Models skip heading levels, so every heading is an `h2` and `depth` sets only its size. */
function Heading({ token, open }: Props<Tokens.Heading>): ReactNode {
  if (!token.text) return null;
  return (
    <h2 dir="auto" data-depth={token.depth}>
      <Inline text={token.text} open={open} />
    </h2>
  );
}

function List({ token, open }: Props<Tokens.List>): ReactNode {
  const Tag = token.ordered ? 'ol' : 'ul';
  return (
    <Tag
      dir={getTextDirection(token.items[0]?.text ?? '')}
      start={token.start === '' ? undefined : token.start}
      data-loose={token.loose || undefined}
    >
      {token.items.map((item, index) => (
        <Item key={index} token={item} open={open && index === token.items.length - 1} />
      ))}
    </Tag>
  );
}

const Item = memo(function Item({ token, open }: Props<Tokens.ListItem>): ReactNode {
  return (
    <li className={token.task ? 'markdown-task' : undefined}>
      {token.task && <input type="checkbox" aria-label="Done" checked={token.checked} disabled />}
      <Blocks tokens={token.tokens} open={open} />
    </li>
  );
}, haveSameSource);

function Note({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <p dir="auto" role="note">
      <FootnoteNumber label={label} location="note">
        {label}
      </FootnoteNumber>{' '}
      <Inline text={text} />
    </p>
  );
}
