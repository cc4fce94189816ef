import { FileUp, ScanSearch, SpellCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { invoke, getFilePath } from '../../../api.ts';
import type { ImportSource } from '../../../state/add-server.ts';
import { Button } from '../../../ui/button.tsx';
import { TextArea } from '../../../ui/field.tsx';
import { FileButton } from '../../../ui/file-picker.tsx';

interface SourceInputProps {
  source: ImportSource;
  onChange: (source: ImportSource) => void;
}

/** The text box and, while it is empty, the buttons for other sources. */
export function SourceInput({ source, onChange }: SourceInputProps): ReactNode {
  if (source.kind === 'file') {
    return (
      <div className="flex items-center gap-2">
        <FileUp className="text-muted" />
        <span className="mr-auto min-w-0 font-mono text-xs wrap-anywhere">{source.path}</span>
        <Button size="sm" variant="ghost" onClick={() => onChange({ kind: 'text', text: '' })}>
          Use something else
        </Button>
      </div>
    );
  }
  if (source.kind !== 'text') return null;

  const setText = (text: string): void => onChange({ kind: 'text', text });
  const isEmpty = source.text.trim() === '';
  return (
    <>
      <TextArea
        mono
        autoFocus
        label="Command, address or configuration"
        placeholder="node /path/letter-counter/index.js"
        hint={
          isEmpty &&
          'Paste a command line, a script path, a URL, JSON or an install link, or drop a file here.'
        }
        value={source.text}
        onChange={setText}
      />
      {isEmpty && (
        <div className="flex flex-wrap gap-1.5">
          <FileButton
            size="sm"
            icon={FileUp}
            onPick={(file) => onChange({ kind: 'file', path: getFilePath(file) })}
          >
            Open a file or bundle
          </FileButton>
          <Button size="sm" icon={ScanSearch} onClick={() => onChange({ kind: 'found' })}>
            Find in other apps
          </Button>
          <Button
            size="sm"
            icon={SpellCheck}
            onClick={async () => setText(await invoke('import.example'))}
          >
            Try the letter counter
          </Button>
        </div>
      )}
    </>
  );
}
