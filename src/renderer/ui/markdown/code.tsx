import { memo, type ReactNode } from 'react';
import { CopyButton } from '../copy-button.tsx';
import type { CodeChunk } from './highlight.ts';
import { useHighlight } from './use-highlight.ts';

interface Props {
  code: string;
  language?: string;
  /** The last line may be incomplete. */
  open: boolean;
}

const Lines = memo(function Lines({ chunk }: { chunk: CodeChunk }): ReactNode {
  return (
    <span className="block">
      {chunk.spans.map(({ text, scope }, index) =>
        scope ? (
          <span key={index} className={scope}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </span>
  );
});

export function Code({ code, language = '', open }: Props): ReactNode {
  const completeLines = open ? code.slice(0, code.lastIndexOf('\n') + 1) : code;
  const highlighted = useHighlight(completeLines, language.toLowerCase());
  return (
    <div className="markdown-code" dir="ltr">
      <div className="flex h-8 items-center justify-between pr-1 pl-3 text-xs text-muted select-none">
        <span className="truncate">{language || 'text'}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <pre tabIndex={0}>
        <code>
          {highlighted.chunks.map((chunk, index) => (
            <Lines key={index} chunk={chunk} />
          ))}
          <span className="block">{code.slice(highlighted.code.length)}</span>
        </code>
      </pre>
    </div>
  );
}
