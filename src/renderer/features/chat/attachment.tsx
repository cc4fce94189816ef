import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AttachmentPart } from '../../../shared/messages.ts';
import { toDataUrl } from '../../ui/data-url.ts';
import { PartDialog } from './part-dialog.tsx';

interface Props {
  part: AttachmentPart;
  messageId: string;
  index: number;
}

export function Attachment({ part: { name, content }, messageId, index }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        title={name}
        aria-haspopup="dialog"
        className="max-w-64 overflow-hidden card hover:border-line-strong"
        onClick={() => setOpen(true)}
      >
        {content.type === 'image' ? (
          <img src={toDataUrl(content)} alt={name} className="h-28 min-w-16 object-scale-down" />
        ) : (
          <span className="flex h-8 items-center gap-1.5 px-2.5">
            <FileText className="text-muted" />
            <bdi data-findable className="truncate">
              {name}
            </bdi>
          </span>
        )}
      </button>
      {open && <PartDialog title={name} {...{ messageId, index }} onClose={() => setOpen(false)} />}
    </>
  );
}
