import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Disclosure(props: DisclosureProps): ReactNode {
  const { summary, defaultOpen = false, className, children } = props;
  const [open, setOpen] = useState(defaultOpen);
  return (
    <div className={className}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 max-w-full items-center gap-1 rounded-sm text-left text-muted hover:text-ink"
      >
        <ChevronRight className={clsx('size-3.5 transition-transform', open && 'rotate-90')} />
        {summary}
      </button>
      {open && <div className="mt-1.5">{children}</div>}
    </div>
  );
}
