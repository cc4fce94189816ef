import { clsx } from 'clsx';
import { ArrowLeft, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

/** The header bar of every screen. */
export function TopBar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex h-12 shrink-0 items-center gap-1.5 border-b pr-3 pl-4">{children}</div>
  );
}

interface PageProps {
  title: string;
  actions?: ReactNode;
  /** For a page that was reached from a list. */
  back?: { label: string; onClick: () => void };
  children: ReactNode;
}

/** Focuses the title if the focused element was removed with the previous screen. */
function focusIfUnfocused(heading: HTMLElement | null): void {
  if (document.activeElement === document.body) heading?.focus();
}

/** A screen: a header bar with a title and actions, above one scrolling column of sections. */
export function Page({ title, actions, back, children }: PageProps): ReactNode {
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <TopBar>
        {back && <IconButton icon={ArrowLeft} className="-ml-2" {...back} />}
        <h1
          ref={focusIfUnfocused}
          tabIndex={-1}
          className="mr-auto truncate font-semibold outline-none"
        >
          {title}
        </h1>
        {actions}
      </TopBar>
      <div className="relative min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable_both-edges]">
        <div className="@container mx-auto flex max-w-3xl flex-col gap-7 px-3.5 pt-6 pb-12">
          {children}
        </div>
      </div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-2.5">
      <div className="flex items-center gap-2">
        <div className="mr-auto min-w-0">
          <h2 className="font-semibold wrap-anywhere">{title}</h2>
          {description && <div className="text-xs text-muted">{description}</div>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

interface RowsProps {
  /** Renders a list with this accessible name. The children must then be `li` elements. */
  label?: string;
  className?: string;
  children: ReactNode;
}

/** A card whose children are padded rows with dividers. */
export function Rows({ label, className, children }: RowsProps): ReactNode {
  const Tag = label ? 'ul' : 'div';
  return (
    <Tag aria-label={label} className={clsx('divide-y card *:px-3.5 *:py-2.5', className)}>
      {children}
    </Tag>
  );
}

/** A title and a hint, followed by controls. */
export function Row(props: { title: string; hint?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <div className="mr-auto min-w-0 pr-4 wrap-anywhere">
        <div className="font-medium">{props.title}</div>
        {props.hint && <div className="text-xs text-muted">{props.hint}</div>}
      </div>
      {props.children}
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-4 py-12 text-center">
      <div className="mb-3 rounded-xl bg-accent-soft p-2.5 text-accent">
        <Icon className="size-5" />
      </div>
      <p className="text-base font-semibold">{title}</p>
      {children && <div className="mt-1 max-w-sm text-balance text-muted">{children}</div>}
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
