import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';

interface ToggleProps {
  label: string;
  /** Shows the control alone, with the label as its accessible name. */
  hideLabel?: boolean;
  hint?: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  className?: string;
}

/** For a choice that takes effect at once. With its label it fills a row, control at the end. */
export function Switch(props: ToggleProps): ReactNode {
  const { label, hideLabel, hint, checked, onChange, disabled, className } = props;
  const id = useId();
  const control = (
    <button
      id={id}
      type="button"
      role="switch"
      aria-checked={checked}
      aria-label={hideLabel ? label : undefined}
      aria-describedby={hint ? `${id}-hint` : undefined}
      disabled={disabled}
      onClick={() => onChange(!checked)}
      className={clsx(
        'h-4.5 w-8 shrink-0 rounded-full p-0.5 transition-colors disabled:opacity-50 forced-colors:outline',
        checked ? 'bg-accent' : 'bg-control',
        hideLabel && className,
      )}
    >
      <span
        className={clsx(
          'block size-3.5 rounded-full bg-raised transition-transform forced-colors:bg-[CanvasText]',
          checked && 'translate-x-3.5',
        )}
      />
    </button>
  );
  if (hideLabel) return control;
  return (
    <div className={clsx('flex items-center justify-between gap-6', className)}>
      <Caption id={id} label={label} hint={hint} />
      {control}
    </div>
  );
}

/** For a choice that a button will apply later. */
export function Checkbox(props: ToggleProps): ReactNode {
  const { label, hideLabel, hint, checked, onChange, disabled, className } = props;
  const id = useId();
  return (
    <div className={clsx('flex items-start gap-2', className)}>
      <input
        id={id}
        type="checkbox"
        aria-label={hideLabel ? label : undefined}
        aria-describedby={hint ? `${id}-hint` : undefined}
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
        className="mt-0.75 size-3.5 shrink-0"
      />
      {!hideLabel && <Caption id={id} label={label} hint={hint} />}
    </div>
  );
}

function Caption({ id, label, hint }: { id: string; label: string; hint: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 wrap-anywhere">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && (
        <div id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </div>
      )}
    </div>
  );
}
