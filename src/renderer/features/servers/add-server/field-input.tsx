import type { ReactNode } from 'react';
import type { PlaceholderField } from '../../../../shared/server-candidates.ts';
import { invoke, getFilePath } from '../../../api.ts';
import { Button } from '../../../ui/button.tsx';
import { Select, TextArea, TextField } from '../../../ui/field.tsx';
import { FileButton } from '../../../ui/file-picker.tsx';
import { Checkbox } from '../../../ui/toggle.tsx';
import { SecretToggle } from '../launch-editor/secret-toggle.tsx';

interface FieldInputProps {
  field: PlaceholderField;
  value: string;
  error?: string;
  onChange: (value: string) => void;
  onSecretChange?: (isSecret: boolean) => void;
}

export function FieldInput({
  field,
  value,
  error,
  onChange,
  onSecretChange,
}: FieldInputProps): ReactNode {
  const { kind, choices, multiple, required, description: hint } = field;
  if (kind === 'boolean') {
    const set = (checked: boolean): void => onChange(String(checked));
    return <Checkbox label={field.label} hint={hint} checked={value === 'true'} onChange={set} />;
  }

  const label = required ? field.label : `${field.label} (optional)`;
  const control = { label, hint, error, value, onChange };
  if (choices?.length) {
    const all = new Set([...(required ? [] : ['']), value, ...choices]);
    const options = [...all].map((choice) => ({ value: choice, label: choice || 'Not set' }));
    return <Select {...control} options={options} />;
  }

  function addPath(path: string | undefined): void {
    if (path) onChange(multiple && value.trim() ? `${value.trim()}\n${path}` : path);
  }

  const pickerProps = {
    className: 'mt-6',
    'aria-label': `Choose ${field.label}`,
    children: 'Choose…',
  };
  return (
    <div className="flex items-start gap-1.5">
      {multiple && kind !== 'secret' ? (
        <TextArea {...control} mono rows={1} className="flex-1" />
      ) : (
        <TextField
          {...control}
          mono
          type={kind === 'secret' ? 'password' : 'text'}
          className="flex-1"
        />
      )}
      {onSecretChange && (kind === 'secret' || kind === 'text') && (
        <SecretToggle
          className="mt-6"
          subject={field.label}
          isSecret={kind === 'secret'}
          disabled={kind === 'secret' && field.isDeclared}
          onClick={() => onSecretChange(kind !== 'secret')}
        />
      )}
      {kind === 'file' && (
        <FileButton {...pickerProps} onPick={(file) => addPath(getFilePath(file))} />
      )}
      {kind === 'directory' && (
        <Button {...pickerProps} onClick={async () => addPath(await invoke('app.pickDirectory'))} />
      )}
    </div>
  );
}
