import { Autocomplete } from '@base-ui/react/autocomplete';
import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

interface SearchListProps<Item> {
  /** The accessible name of the field, and its placeholder unless one is given. */
  label: string;
  placeholder?: string;
  listLabel: string;
  large?: boolean;
  query: string;
  onQuery: (query: string) => void;
  /** The matches, or groups that hold them as `items`. */
  items: Item[];
  empty: string;
  /** Renders an item as an `Autocomplete.Item` or an `Autocomplete.Group`. */
  children: (item: Item) => ReactNode;
}

/** A search input above its matches. The arrow keys move the selection, and Enter accepts it. */
export function SearchList<Item>(props: SearchListProps<Item>): ReactNode {
  const { label, placeholder = label, listLabel, large, query, onQuery, items, empty } = props;
  return (
    <Autocomplete.Root
      open
      inline
      mode="none"
      autoHighlight="always"
      keepHighlight
      items={items}
      value={query}
      onValueChange={(next, { reason }) => reason !== 'item-press' && onQuery(next)}
    >
      <div className="flex shrink-0 items-center gap-2 border-b px-3">
        <Search className="text-muted" />
        <Autocomplete.Input
          aria-label={label}
          placeholder={placeholder}
          className={clsx('min-w-0 flex-1 outline-none', large ? 'h-12 text-base' : 'h-9')}
        />
      </div>
      <Autocomplete.List
        aria-label={listLabel}
        className="max-h-92 scroll-py-1 overflow-y-auto p-1 empty:hidden"
      >
        {props.children}
      </Autocomplete.List>
      <Autocomplete.Empty className="text-center text-muted not-empty:py-6">
        {empty}
      </Autocomplete.Empty>
    </Autocomplete.Root>
  );
}
