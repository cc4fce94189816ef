import { clsx } from 'clsx';
import { type FocusEvent, type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';

interface InlineEditProps {
  label: string;
  value: string;
  /** Not called when the text is empty or unchanged. */
  onSave: (value: string) => void;
  /** `needsFocus` is false when the user has focused another control. */
  onDone: (needsFocus: boolean) => void;
  className?: string;
}

/** An input that replaces a label during editing. Enter and blur save; Escape cancels. */
export function InlineEdit(props: InlineEditProps): ReactNode {
  const { label, value, onSave, onDone, className } = props;
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  function finish({ target, relatedTarget }: FocusEvent<HTMLInputElement>): void {
    const text = target.value.trim();
    if (text !== '' && text !== value) onSave(text);
    onDone(relatedTarget === null);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') event.currentTarget.value = value;
    event.currentTarget.blur();
  }

  return (
    <input
      ref={input}
      aria-label={label}
      dir="auto"
      defaultValue={value}
      className={clsx('input min-h-7 px-1.75 py-0.5', className)}
      onBlur={finish}
      onKeyDown={onKeyDown}
    />
  );
}
