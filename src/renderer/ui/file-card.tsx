import { Download, FileArchive } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { formatBytes } from './format.ts';
import { VisibleText } from './visible-text.tsx';

interface FileCardProps {
  /** `data` is base64, and is empty if the content is not loaded. */
  file: { name: string; mimeType: string; data: string };
  onSave: () => unknown;
}

/** A binary file that cannot be displayed, with a button to save it. */
export function FileCard({ file: { name, mimeType, data }, onSave }: FileCardProps): ReactNode {
  const byteCount = Math.floor((data.length * 3) / 4) - (data.slice(-2).split('=').length - 1);
  return (
    <div className="flex max-w-md items-center gap-2.5 rounded-md border px-2.5 py-1.5 text-xs">
      <FileArchive className="text-muted" />
      <div className="min-w-0 flex-1">
        <div className="font-medium wrap-anywhere">
          <VisibleText text={name} />
        </div>
        <div className="truncate text-muted">
          {data ? `${formatBytes(byteCount)} · ${mimeType}` : mimeType}
        </div>
      </div>
      <Button size="sm" icon={Download} aria-label={`Save ${name}`} onClick={onSave}>
        Save
      </Button>
    </div>
  );
}
