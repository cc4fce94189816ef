import { clsx } from 'clsx';
import { TriangleAlert, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { summarizeCalls } from '../../../shared/call-summary.ts';
import type { Message } from '../../../shared/messages.ts';

/** States what the reply's calls did, so that a false claim in its text is visible. */
export function CallSummaryLine({ message }: { message: Message }): ReactNode {
  const summary = summarizeCalls(message);
  if (!summary) return null;
  const Icon = summary.hasFailures ? TriangleAlert : Wrench;
  return (
    <p className="flex gap-1.5 text-xs wrap-anywhere text-muted">
      <Icon className={clsx('mt-0.5 size-3.5', summary.hasFailures && 'text-warning')} />
      <span className="min-w-0">{summary.text}</span>
    </p>
  );
}
