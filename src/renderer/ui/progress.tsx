import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';

/** Decorative: the adjacent text must describe the state. */
export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('animate-spin', className)} />;
}

/** The loading state of a list or a page. */
export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <output className="flex items-center justify-center gap-2 py-10 text-muted">
      <Spinner />
      {children}
    </output>
  );
}

interface ProgressBarProps {
  label: string;
  /** From 0 to 1; absent while the total is unknown. */
  value?: number;
}

export function ProgressBar({ label, value }: ProgressBarProps): ReactNode {
  return (
    <progress
      aria-label={label}
      value={Number.isFinite(value) ? value : undefined}
      className={clsx(
        'block h-1.5 w-full overflow-hidden rounded-full bg-selected indeterminate:animate-pulse indeterminate:bg-accent/40',
        '[&::-webkit-progress-bar]:bg-transparent [&::-webkit-progress-value]:rounded-full [&::-webkit-progress-value]:bg-accent',
      )}
    />
  );
}
