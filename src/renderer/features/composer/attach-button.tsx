import { Paperclip } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { getShortcut } from '../../../shared/commands.ts';
import { useCommand } from '../../state/commands.ts';
import { IconButton } from '../../ui/button.tsx';
import { FilePicker } from '../../ui/file-picker.tsx';
import { attachFiles } from './attach.ts';

export function AttachButton({ chatId }: { chatId: string | null }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const pick = (): void => picker.current?.click();
  useCommand('composer.attach', pick);
  return (
    <>
      <IconButton
        icon={Paperclip}
        label="Attach files"
        shortcut={getShortcut('composer.attach')}
        onClick={pick}
      />
      <FilePicker ref={picker} multiple onPick={(files) => attachFiles(chatId, files)} />
    </>
  );
}
