import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { ChatOptions } from '../../../shared/chat.ts';
import type { ContextUsage } from '../../../shared/trace.ts';
import { invoke } from '../../api.ts';
import { runCommand } from '../../state/commands.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { Button } from '../../ui/button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Popover } from '../../ui/popover.tsx';
import { useRequestKey } from './request-key.ts';
import { useDebouncedValue } from './use-debounced-value.ts';

const SEGMENTS = [
  { kind: 'system', label: 'System', color: 'bg-accent/40' },
  { kind: 'tools', label: 'Tools', color: 'bg-accent/70' },
  { kind: 'history', label: 'History', color: 'bg-accent' },
] as const;

interface Props {
  chatId: string | null;
  options: ChatOptions;
}

export function ContextMeter({ chatId, options }: Props): ReactNode {
  // Debounced, because measuring reads the complete branch.
  const key = useDebouncedValue(useRequestKey(chatId, options));
  const { value: usage } = useAsyncState(
    async () => key && invoke('runs.context', { chatId, options }),
    key,
  );
  if (!usage) return null;

  const usedTokens = usage.system + usage.tools + usage.history;
  const percent = Math.min(100, Math.round((100 * usedTokens) / usage.window));
  const trigger = (
    <Button variant="ghost" size="sm" aria-label={`Context: ${percent}% used`}>
      <UsageBar usage={usage} className="w-10" />
      <span className={clsx('font-normal tabular-nums', percent > 90 && 'text-warning')}>
        {percent}%
      </span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Context" side="top" align="end" className="w-72 p-3">
      <div className="flex items-baseline justify-between">
        <h2 className="font-semibold">Context</h2>
        <span className="text-xs text-muted">Window of {formatCount(usage.window, 'token')}</span>
      </div>
      <UsageBar usage={usage} className="my-2.5" />
      <dl className="space-y-1">
        {SEGMENTS.map(({ kind, ...segment }) => (
          <LegendRow key={kind} {...segment} tokens={usage[kind]} />
        ))}
        <LegendRow
          label="Free"
          color="border border-line-strong bg-selected"
          tokens={Math.max(0, usage.window - usedTokens)}
        />
      </dl>
      <p className="my-2.5 text-xs text-muted">
        An estimate for the next message. As it fills, old results are shortened, then old turns are
        summarised.
      </p>
      <Button size="sm" onClick={() => runCommand('chat.tuning')}>
        Change the window size
      </Button>
    </Popover>
  );
}

function UsageBar({ usage, className }: { usage: ContextUsage; className: string }): ReactNode {
  return (
    <span className={clsx('flex h-1.5 overflow-hidden rounded-full bg-selected', className)}>
      {SEGMENTS.map(({ kind, color }) => (
        <span
          key={kind}
          className={color}
          style={{ width: `${(100 * usage[kind]) / usage.window}%` }}
        />
      ))}
    </span>
  );
}

function LegendRow(props: { label: string; color: string; tokens: number }): ReactNode {
  return (
    <div className="flex justify-between">
      <dt className="flex items-center gap-2">
        <span className={clsx('size-2 rounded-full', props.color)} />
        {props.label}
      </dt>
      <dd className="tabular-nums">{formatCount(props.tokens)}</dd>
    </div>
  );
}
