import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface SearchFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  /** Both the accessible name and the placeholder. */
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Escape empties it. */
export function SearchField({ label, onChange, className, ...rest }: SearchFieldProps): ReactNode {
  return (
    <div className={clsx('relative min-w-0', className)}>
      <Search className="pointer-events-none absolute top-2 left-2 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        className="input border-line pl-7.75"
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </div>
  );
}
