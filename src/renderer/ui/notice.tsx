import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { CodeBlock } from './code-block.tsx';
import { Disclosure } from './disclosure.tsx';

const tones = {
  danger: { icon: CircleAlert, box: 'border-danger/20 bg-danger-soft/60', mark: 'text-danger' },
  warning: {
    icon: TriangleAlert,
    box: 'border-warning/20 bg-warning-soft/60',
    mark: 'text-warning',
  },
  success: { icon: CircleCheck, box: 'border-success/20 bg-success-soft/60', mark: 'text-success' },
  info: { icon: Info, box: 'bg-sunken', mark: 'text-muted' },
};

interface NoticeProps {
  tone?: keyof typeof tones;
  /** One plain sentence. */
  message: ReactNode;
  /** Raw output, initially collapsed. */
  detail?: string;
  /** The recovery action. */
  action?: { label: string; run: () => unknown };
  /** Further buttons. */
  children?: ReactNode;
  className?: string;
}

export function Notice(props: NoticeProps): ReactNode {
  const { tone = 'danger', message, detail, action, children, className } = props;
  const { icon: Icon, box, mark } = tones[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('flex gap-2.5 rounded-lg border px-3 py-2 text-sm', box, className)}
    >
      <Icon className={clsx('mt-1.5', mark)} />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-start gap-x-2 gap-y-1">
          <div className="min-w-0 flex-auto py-1 wrap-anywhere">{message}</div>
          <div className="flex flex-wrap gap-1.5 empty:hidden">
            {action && (
              <Button size="sm" onClick={() => action.run()}>
                {action.label}
              </Button>
            )}
            {children}
          </div>
        </div>
        {detail && (
          <Disclosure summary="Details" className="text-xs">
            <CodeBlock className="mb-1">{detail}</CodeBlock>
          </Disclosure>
        )}
      </div>
    </div>
  );
}
