import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Spinner } from './progress.tsx';
import { Tooltip } from './tooltip.tsx';

const base =
  'inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap transition-colors select-none disabled:pointer-events-none disabled:opacity-50';

const variants = {
  primary: 'bg-accent text-on-accent shadow-card hover:bg-accent/90 disabled:bg-control',
  secondary: 'border border-line-strong bg-raised text-ink shadow-card hover:bg-sunken',
  ghost:
    'text-muted hover:bg-hover hover:text-ink aria-expanded:bg-selected aria-pressed:text-accent',
  danger: 'border border-danger/40 bg-raised text-danger hover:bg-danger-soft',
};

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof variants;
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  /** Shows a spinner and disables the button. */
  busy?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy = false,
  disabled = false,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const box = size === 'md' ? 'h-8 gap-1.5 px-3' : 'h-7 gap-1.5 px-2 text-xs [&_svg]:size-3.5';
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(base, variants[variant], box, className)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'busy'> {
  icon: LucideIcon;
  /** Both the accessible name and the tooltip. */
  label: string;
  /** An accelerator to show in the tooltip. */
  shortcut?: string;
}

export function IconButton({
  variant = 'ghost',
  size = 'md',
  icon: Icon,
  label,
  shortcut,
  className,
  ...rest
}: IconButtonProps): ReactNode {
  const box = size === 'md' ? 'size-8' : 'size-6 [&_svg]:size-3.5';
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        className={clsx(base, variants[variant], box, className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
