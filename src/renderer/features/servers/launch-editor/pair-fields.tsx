import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toPlaceholder } from '../../../../shared/secrets.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { TextField } from '../../../ui/field.tsx';
import { listSecretNames, markSecret, type SetText } from './launch-form.ts';
import { type EditorProps, ValueField } from './value-field.tsx';

function createValueSetter(index: number, name: string): SetText {
  return (form, value) => ({ ...form, pairs: form.pairs.toSpliced(index, 1, [name, value]) });
}

/** The environment variables or HTTP headers of a launch. A new one is secret by default. */
export function PairFields({ editor }: { editor: EditorProps }): ReactNode {
  const { form, onChange } = editor;
  const { pairs } = form;
  const [legend, noun] =
    form.launch.kind === 'stdio' ? ['Environment', 'variable'] : ['Headers', 'header'];
  const names = pairs.map(([name]) => name.trim());

  /** A secret that is the whole value is renamed too, since exports show its name. */
  function renamePair(index: number, name: string, text: string): void {
    const setValue = createValueSetter(index, name);
    const isRenamable = listSecretNames(form, text).some(
      (secretName) =>
        text === toPlaceholder(secretName) && form.secrets[secretName]?.value !== undefined,
    );
    onChange(isRenamable ? markSecret(form, setValue, { text, hint: name }) : setValue(form, text));
  }

  function addPair(): void {
    onChange(markSecret(form, createValueSetter(pairs.length, ''), { text: '', hint: '' }));
  }

  return (
    <fieldset className="flex min-w-0 flex-col items-start gap-1.5">
      <legend className="mb-1 font-medium">{legend}</legend>
      {pairs.map(([name, text], index) => (
        <div key={index} className="flex w-full items-start gap-1.5">
          <TextField
            mono
            hideLabel
            label={`Name of ${noun} ${index + 1}`}
            placeholder="Name"
            className="flex-2"
            value={name}
            error={name && names.includes(name.trim(), index + 1) ? 'Set again below.' : undefined}
            onChange={(next) => renamePair(index, next, text)}
          />
          <ValueField
            editor={editor}
            label={`Value of ${noun} ${index + 1}`}
            hint={name}
            text={text}
            setText={createValueSetter(index, name)}
          />
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange({ ...form, pairs: pairs.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Button size="sm" icon={Plus} onClick={addPair}>
        Add {noun}
      </Button>
    </fieldset>
  );
}
