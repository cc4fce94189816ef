import { ScanSearch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Message } from '../../../shared/messages.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { useMessage } from '../../state/open-chat.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Select } from '../../ui/field.tsx';
import { formatCount, formatDuration } from '../../ui/format.ts';
import { LoadState } from '../../ui/load-state.tsx';
import { EmptyState } from '../../ui/page.tsx';
import { RequestTraceView } from './request-trace.tsx';
import { inspectMessage, useTranscriptState } from './transcript-state.ts';

export function Inspector(): ReactNode {
  const message = useMessage(useTranscriptState((view) => view.inspectedId));
  useEffect(() => () => inspectMessage(undefined), []);
  if (!message) return null;
  return (
    <Dialog
      title="Inspector"
      description={describeReply(message)}
      size="lg"
      onClose={() => inspectMessage(undefined)}
    >
      <Requests key={message.id} message={message} />
    </Dialog>
  );
}

function describeReply({ model, stats }: Message): string {
  const firstTokenMs = stats?.firstTokenMilliseconds;
  const details = [
    model?.name,
    firstTokenMs !== undefined && `first token after ${formatDuration(firstTokenMs)}`,
    stats && `${formatDuration(stats.milliseconds)} in all`,
  ];
  return details.filter(Boolean).join(' · ');
}

function Requests({ message: { id, status, parts } }: { message: Message }): ReactNode {
  const traceState = useAsyncState(
    () => invoke('chats.trace', { messageId: id }),
    `${id} ${status} ${parts.length}`,
  );
  const [selectedIndex, setSelectedIndex] = useState<number>();
  const traces = traceState.value;
  if (!traces) return <LoadState state={traceState} />;

  const index = selectedIndex ?? traces.length - 1;
  const trace = traces[index];
  if (!trace) {
    return (
      <EmptyState icon={ScanSearch} title="No request on record">
        This reply has not finished a request to the model, or it was imported.
      </EmptyState>
    );
  }

  const options = traces.map(({ purpose, milliseconds, adjustments }, position) => {
    const changes = adjustments.length > 0 ? ` · ${formatCount(adjustments.length, 'change')}` : '';
    const label = `${position + 1} of ${traces.length}: ${purpose} · ${formatDuration(milliseconds)}`;
    return { value: String(position), label: label + changes };
  });
  return (
    <div className="space-y-4">
      {traces.length > 1 && (
        <Select
          label="Request"
          hideLabel
          value={String(index)}
          options={options}
          onChange={(value) => setSelectedIndex(Number(value))}
        />
      )}
      <RequestTraceView trace={trace} />
    </div>
  );
}
