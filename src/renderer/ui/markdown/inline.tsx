import { decodeHTMLStrict } from 'entities/decode';
import type { Token } from 'marked';
import { memo, type ReactNode, use } from 'react';
import remend, { type RemendOptions } from 'remend';
import { DefinitionsContext } from './definitions.ts';
import { FootnoteNumber } from './footnote.tsx';
import { Formula } from './formula.tsx';
import { Link } from './link.tsx';
import { lexInline, type MarkdownToken } from './syntax.ts';

const REMEND_OPTIONS: RemendOptions = {
  linkMode: 'text-only',
  comparisonOperators: false,
  htmlTags: false,
  katex: false,
  setextHeadings: false,
  singleTilde: false,
};

interface Props {
  text: string;
  open?: boolean;
}

export const Inline = memo(function Inline({ text, open }: Props): ReactNode {
  const { links } = use(DefinitionsContext);
  return renderTokens(lexInline(open ? closeLastLine(text) : text, links));
});

function closeLastLine(text: string): string {
  const start = text.lastIndexOf('\n') + 1;
  if (text.length - start > 2000) return text;
  return text.slice(0, start) + remend(text.slice(start), REMEND_OPTIONS);
}

function renderTokens(tokens: Token[], inLink = false): ReactNode[] {
  return (tokens as MarkdownToken[]).map((token, key) => renderToken(token, key, inLink));
}

function renderToken(token: MarkdownToken, key: number, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'text':
      return decodeHTMLStrict(token.raw);
    case 'escape':
      return token.text;
    case 'strong':
    case 'em':
    case 'del': {
      const Tag = token.type;
      return <Tag key={key}>{renderTokens(token.tokens, inLink)}</Tag>;
    }
    case 'codespan':
      return <code key={key}>{token.text}</code>;
    case 'br':
      return <br key={key} />;
    case 'link':
      return (
        <Link key={key} href={decodeHTMLStrict(token.href)}>
          {token.text ? renderTokens(token.tokens, true) : token.href}
        </Link>
      );
    case 'image':
      return <MarkdownImage key={key} source={token.href} label={token.text} inLink={inLink} />;
    case 'math':
      return <Formula key={key} tex={token.tex} display={token.display} />;
    case 'note-mark':
      return (
        <FootnoteNumber key={key} label={token.label} location="text">
          {token.raw}
        </FootnoteNumber>
      );
    default:
      return token.raw;
  }
}

/** A remote image becomes a link, because fetching it would send its URL to its host. */
function MarkdownImage(props: { source: string; label: string; inLink: boolean }): ReactNode {
  const { source, label, inLink } = props;
  if (/^data:image\/(?:png|jpeg|gif|webp);/.test(source)) return <img src={source} alt={label} />;
  const text = label ? `Picture: ${label}` : 'Picture';
  return inLink ? text : <Link href={source}>{text}</Link>;
}
