import { Clock, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { UserPart } from '../../../shared/messages.ts';
import type { Run } from '../../../shared/runs.ts';
import { invoke } from '../../api.ts';
import { IconButton } from '../../ui/button.tsx';

function summarizeParts(parts: UserPart[]): string {
  const labels = parts.map((part) => (part.type === 'text' ? part.text.slice(0, 200) : part.name));
  return labels.join(' · ');
}

/** The messages that wait for the reply to end. */
export function Queue({ run: { chatId, queued } }: { run: Run }): ReactNode {
  if (queued.length === 0) return null;
  return (
    <ol aria-label="Queued messages" className="max-h-32 divide-y overflow-y-auto card bg-sunken">
      {queued.map(({ id, parts }) => (
        <li key={id} className="flex items-center gap-2 py-1 pr-1.5 pl-3">
          <Clock className="size-3.5 text-muted" />
          <span dir="auto" className="min-w-0 flex-1 truncate">
            {summarizeParts(parts)}
          </span>
          <span className="text-xs text-muted">Queued</span>
          <IconButton
            icon={X}
            size="sm"
            label="Remove from the queue"
            onClick={() => void invoke('runs.unqueue', { chatId, id })}
          />
        </li>
      ))}
    </ol>
  );
}
