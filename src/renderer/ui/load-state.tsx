import type { ReactNode } from 'react';
import { Notice } from './notice.tsx';
import { Loading } from './progress.tsx';

interface LoadStateProps {
  state: { value?: unknown; errorInfo?: { message: string; detail?: string }; reload: () => void };
  /** Applied to the error notice. */
  className?: string;
}

/** Renders a spinner while loading, an error with Retry on failure, and nothing once loaded. */
export function LoadState({
  state: { value, errorInfo, reload },
  className,
}: LoadStateProps): ReactNode {
  if (!errorInfo) return value === undefined && <Loading />;
  return <Notice {...errorInfo} action={{ label: 'Retry', run: reload }} className={className} />;
}
