import { clsx } from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from './button.tsx';
import { CodeBlock } from './code-block.tsx';
import { CopyButton } from './copy-button.tsx';
import { formatCount } from './format.ts';

/** The number of characters that can be laid out without blocking the main thread noticeably. */
const PAGE_LENGTH = 40_000;
const MAX_PAGE_SHIFT = 200;

/** Starts after whitespace if there is some nearby, so that no word spans two pages. */
function getPageStart(text: string, page: number): number {
  const start = page * PAGE_LENGTH;
  if (page === 0 || start >= text.length) return start;
  const shift = text.slice(start - 1, start + MAX_PAGE_SHIFT).search(/\s/);
  if (shift !== -1 && start + shift < text.length) return start + shift;
  const splitsCharacter = (text.codePointAt(start - 1) ?? 0) > 0xffff;
  return splitsCharacter ? start + 1 : start;
}

function getPageAt(text: string, offset: number): number {
  const page = Math.floor(offset / PAGE_LENGTH);
  return offset < getPageStart(text, page) ? page - 1 : page;
}

interface Props {
  text: string;
  /** Renders a code block instead of a paragraph. */
  raw?: boolean;
  /** Applied to the code block. */
  className?: string;
  /** Starts on the page that contains this offset of `text`. */
  initialOffset?: number;
}

/** Displays text of any length verbatim, with pagination. */
export function LongText({ text, raw, className, initialOffset = 0 }: Props): ReactNode {
  const pageCount = Math.ceil(text.length / PAGE_LENGTH);
  const [requestedPage, setPage] = useState(() => getPageAt(text, initialOffset));
  const page = requestedPage < pageCount ? requestedPage : 0;
  const pageText = text.slice(getPageStart(text, page), getPageStart(text, page + 1));
  const stepPage = (offset: number): void => setPage((page + offset + pageCount) % pageCount);

  return (
    <div>
      {raw ? (
        <CodeBlock key={page} className={className}>
          {pageText}
        </CodeBlock>
      ) : (
        <p className="wrap-anywhere whitespace-pre-wrap [unicode-bidi:plaintext]">{pageText}</p>
      )}
      {pageCount > 1 && (
        <div className="mt-1.5 flex items-center gap-1 text-xs text-muted tabular-nums">
          <IconButton
            size="sm"
            icon={ChevronLeft}
            data-repeatable
            label="Previous page"
            onClick={() => stepPage(-1)}
          />
          {`Page ${formatCount(page + 1)} of ${formatCount(pageCount)}`}
          <IconButton
            size="sm"
            icon={ChevronRight}
            data-repeatable
            label="Next page"
            onClick={() => stepPage(1)}
          />
        </div>
      )}
    </div>
  );
}

/** Raw text, with a button that copies all its pages. */
export function CopyableText({ text, className }: Pick<Props, 'text' | 'className'>): ReactNode {
  return (
    <div className="relative">
      <LongText raw text={text} className={clsx('pr-9', className)} />
      <CopyButton text={text} className="absolute top-1.5 right-2.5" />
    </div>
  );
}
