import { type ComponentProps, type ReactNode, useRef } from 'react';
import { Button } from './button.tsx';

interface FilePickerProps extends Pick<ComponentProps<'input'>, 'ref' | 'accept' | 'multiple'> {
  onPick: (files: File[]) => void;
}

/** A hidden file input. Calling its `click()` opens the system's file dialog. */
export function FilePicker({ onPick, ...input }: FilePickerProps): ReactNode {
  return (
    <input
      {...input}
      hidden
      type="file"
      onChange={({ target }) => {
        onPick([...(target.files ?? [])]);
        // Without this reset, selecting the same file again fires no change event.
        target.value = '';
      }}
    />
  );
}

interface FileButtonProps extends ComponentProps<typeof Button> {
  accept?: string;
  onPick: (file: File) => void;
}

export function FileButton({ accept, onPick, ...button }: FileButtonProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => picker.current?.click()} />
      <FilePicker ref={picker} accept={accept} onPick={([file]) => file && onPick(file)} />
    </>
  );
}
