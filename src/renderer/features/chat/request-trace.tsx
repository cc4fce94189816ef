import type { ReactNode } from 'react';
import type { Adjustment, RequestTrace } from '../../../shared/trace.ts';
import { Badge } from '../../ui/badge.tsx';
import { formatCount, formatDuration } from '../../ui/format.ts';
import { CopyableText, LongText } from '../../ui/long-text.tsx';
import { Tabs } from '../../ui/tabs.tsx';

const ADJUSTMENT_LABELS: Record<Adjustment['kind'], string> = {
  'left-out': 'Left out',
  shortened: 'Shortened',
  repaired: 'Repaired',
};

export function RequestTraceView({ trace }: { trace: RequestTrace }): ReactNode {
  const tabs = [
    { id: 'prompt', label: 'Prompt', content: <Prompt sent={trace.sent} /> },
    { id: 'sent', label: 'Exact request', content: <RawText text={toJson(trace.sent)} /> },
    { id: 'received', label: 'Exact output', content: <RawText text={trace.received} /> },
  ];
  return (
    <>
      <Metrics trace={trace} />
      <Adjustments adjustments={trace.adjustments} />
      <Tabs label="Parts of the request" tabs={tabs} />
    </>
  );
}

function toJson(value: unknown): string {
  return JSON.stringify(value ?? null, null, 2);
}

function Metrics({ trace }: { trace: RequestTrace }): ReactNode {
  const { usage, promptTokens, replyTokens, promptMilliseconds, milliseconds } = trace;
  const formatTokens = (count?: number): string =>
    count === undefined ? '–' : formatCount(count, 'token');
  const metrics = {
    Window: formatTokens(usage.window),
    System: formatTokens(usage.system),
    Tools: formatTokens(usage.tools),
    History: formatTokens(usage.history),
    'Model read': formatTokens(promptTokens),
    'Model wrote': formatTokens(replyTokens),
    'Time reading': promptMilliseconds === undefined ? '–' : formatDuration(promptMilliseconds),
    'Time in all': formatDuration(milliseconds),
  };
  return (
    <dl className="grid grid-cols-4 gap-x-4 gap-y-2.5 rounded-lg bg-sunken px-3.5 py-3">
      {Object.entries(metrics).map(([name, value]) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="font-medium tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Adjustments({ adjustments }: { adjustments: Adjustment[] }): ReactNode {
  if (adjustments.length === 0) {
    return <p className="text-muted">Nothing was left out, shortened or repaired.</p>;
  }
  return (
    <ul aria-label="Changes" className="space-y-1.5">
      {adjustments.map(({ kind, text }, index) => (
        <li key={index} className="flex gap-2 wrap-anywhere">
          <Badge tone={kind === 'repaired' ? 'accent' : 'warning'}>{ADJUSTMENT_LABELS[kind]}</Badge>
          {text}
        </li>
      ))}
    </ul>
  );
}

function RawText({ text }: { text: string }): ReactNode {
  if (!text) return <p className="text-muted">The model wrote nothing.</p>;
  return <CopyableText text={text} className="max-h-none!" />;
}

/** The fields that the request bodies of all providers share. */
interface RequestBody {
  messages?: { role: string; content?: unknown; tool_calls?: unknown }[];
  tools?: { function?: { name?: string } }[];
}

/** Displays the messages as plain text, since escaped line breaks make JSON hard to read. */
function Prompt({ sent }: { sent: unknown }): ReactNode {
  const { messages = [], tools = [] } = (sent ?? {}) as RequestBody;
  const sections = messages.map(({ role, content, tool_calls: calls }) => {
    const values = [content, calls].filter(Boolean);
    const text = values.map((value) => (typeof value === 'string' ? value : toJson(value)));
    return { name: role, text: text.join('\n') };
  });
  if (tools.length > 0) {
    sections.unshift({ name: 'tools', text: tools.map((tool) => tool.function?.name).join(', ') });
  }
  return (
    <dl className="divide-y">
      {sections.map(({ name, text }, index) => (
        <div key={index} className="flex gap-3 py-2 first:pt-0">
          <dt className="w-16 shrink-0 text-xs font-medium text-muted capitalize">{name}</dt>
          <dd className="min-w-0 flex-1 font-mono text-xs">
            <LongText text={text} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
