import type { ReactNode } from 'react';
import type { Progress } from '../../../shared/tools.ts';
import { ProgressBar } from '../../ui/progress.tsx';

export function ProgressLine({
  label,
  progress,
}: {
  label: string;
  progress?: Progress;
}): ReactNode {
  const fraction = progress?.total ? progress.done / progress.total : undefined;
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex justify-between gap-3 text-xs text-muted">
        <span className="truncate">{progress?.message ?? label}</span>
        {fraction !== undefined && (
          <span className="tabular-nums">{Math.round(fraction * 100)}%</span>
        )}
      </div>
      <ProgressBar label={label} value={fraction} />
    </div>
  );
}
