import { FolderOpen, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StdioConfig } from '../../../../shared/servers.ts';
import { invoke } from '../../../api.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { TextField } from '../../../ui/field.tsx';
import { type EditorProps, ValueField } from './value-field.tsx';

interface CommandFieldsProps {
  editor: EditorProps;
  launch: StdioConfig;
  error?: string;
}

/** Each argument has its own field, so that nothing needs quoting and nothing is split again. */
export function CommandFields({ editor, launch, error }: CommandFieldsProps): ReactNode {
  const { args } = launch;
  const updateLaunch = (patch: Partial<StdioConfig>): void =>
    editor.onChange({ ...editor.form, launch: { ...launch, ...patch } });

  async function pickDirectory(): Promise<void> {
    const cwd = await invoke('app.pickDirectory');
    if (cwd) updateLaunch({ cwd });
  }

  return (
    <>
      <TextField
        mono
        label="Program"
        value={launch.command}
        error={error}
        onChange={(command) => updateLaunch({ command })}
      />
      <fieldset className="flex min-w-0 flex-col items-start gap-1.5">
        <legend className="mb-1 font-medium">Arguments</legend>
        {args.map((text, index) => (
          <div key={index} className="flex w-full gap-1.5">
            <ValueField
              isMultiline
              editor={editor}
              label={`Argument ${index + 1}`}
              hint={/^--\w[\w-]*$/.exec(args[index - 1] ?? '')?.[0] ?? 'ARGUMENT'}
              text={text}
              setText={(form, next) => ({
                ...form,
                launch: { ...launch, args: args.with(index, next) },
              })}
            />
            <IconButton
              icon={X}
              label={`Remove argument ${index + 1}`}
              onClick={() => updateLaunch({ args: args.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <Button size="sm" icon={Plus} onClick={() => updateLaunch({ args: [...args, ''] })}>
          Add argument
        </Button>
      </fieldset>
      <div className="flex items-end gap-1.5">
        <TextField
          mono
          label="Working folder"
          placeholder="Not set"
          className="flex-1"
          value={launch.cwd ?? ''}
          onChange={(cwd) => updateLaunch({ cwd })}
        />
        <IconButton icon={FolderOpen} label="Choose a folder" onClick={pickDirectory} />
      </div>
    </>
  );
}
