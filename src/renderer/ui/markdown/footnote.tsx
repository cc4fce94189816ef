import { type MouseEvent, type ReactNode, use } from 'react';
import { DefinitionsContext } from './definitions.ts';

interface Props {
  label: string;
  location: 'text' | 'note';
  /** Shown when no note has this label. */
  children: string;
}

/** A footnote's number, which moves the focus between the reference and the note. */
export function FootnoteNumber({ label, location, children }: Props): ReactNode {
  const note = use(DefinitionsContext).notes.get(label);
  if (!note) return children;
  const { number, text } = note;
  const inText = location === 'text';

  function jump({ currentTarget }: MouseEvent): void {
    const other = `[data-footnote="${inText ? 'note' : 'text'} ${number}"]`;
    currentTarget.closest('.markdown')?.querySelector<HTMLElement>(other)?.focus();
  }

  return (
    <sup>
      <button
        type="button"
        data-footnote={`${location} ${number}`}
        aria-label={inText ? `Footnote ${number}` : `Back from footnote ${number}`}
        title={inText ? text : undefined}
        className="cursor-pointer rounded-xs px-0.5 leading-none text-accent hover:underline"
        onClick={jump}
      >
        {number}
      </button>
    </sup>
  );
}
