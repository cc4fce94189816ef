import type { ReactNode } from 'react';
import type { Message } from '../../../shared/messages.ts';
import { getPlainText } from '../../../shared/parts.ts';
import { LongText } from '../../ui/long-text.tsx';
import { Attachment } from './attachment.tsx';
import { InfoLine } from './status-parts.tsx';

/** User text is displayed verbatim, never as Markdown. */
export function UserMessage({ message: { id, parts } }: { message: Message }): ReactNode {
  const text = getPlainText(parts);
  return (
    <div className="ml-auto flex max-w-[85%] flex-col items-end gap-1.5">
      <div className="flex max-w-full flex-wrap items-end justify-end gap-1.5 empty:hidden">
        {parts.map((part, index) => {
          if (part.type === 'notice') return <InfoLine key={index}>{part.text}</InfoLine>;
          if (part.type !== 'attachment') return null;
          return <Attachment key={index} part={part} messageId={id} index={index} />;
        })}
      </div>
      {text && (
        <div data-findable className="max-w-full rounded-xl bg-selected px-3.5 py-2 text-base">
          <LongText text={text} />
        </div>
      )}
    </div>
  );
}
