import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from 'react';
import { Select, TextArea, TextField } from './field.tsx';
import { useFormState } from './form-state.ts';
import { getDefaultEntry, type Entry, getSchemaFields, type SchemaField } from './schema-fields.ts';
import { readEntry } from './schema-values.ts';
import { Checkbox } from './toggle.tsx';

/** Control values by field name. */
type Entries = ReadonlyMap<string, Entry>;

export interface SchemaFormProps {
  schema: Record<string, unknown>;
  /** Called only when every field is valid. Optional fields that are empty are left out. */
  onSubmit: (values: Record<string, unknown>) => void;
  /** Keeps the entries across unmounting, as `useFormState` does under this key. */
  stateKey?: string;
  /** The buttons, one of them with `type="submit"`. */
  children: ReactNode;
}

export function SchemaForm({ schema, onSubmit, stateKey, children }: SchemaFormProps): ReactNode {
  const localState = useState<Entries>(new Map());
  const keyedState = useFormState(stateKey ?? '', localState[0]);
  const [entries, setEntries] = stateKey ? keyedState : localState;
  const [submitted, setSubmitted] = useState(false);
  const rows = getSchemaFields(schema).map((field) => {
    const entry = entries.get(field.name) ?? getDefaultEntry(field);
    return { field, entry, ...readEntry(field, entry) };
  });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (rows.some(({ error }) => error)) return;
    const filled = rows.filter(({ value }) => value !== undefined);
    onSubmit(Object.fromEntries(filled.map(({ field, value }) => [field.name, value])));
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-3">
      {rows.map(({ field, entry, error }) => (
        <Control
          key={field.name}
          field={field}
          entry={entry}
          error={submitted ? error : undefined}
          onChange={(next) => setEntries(new Map(entries).set(field.name, next))}
        />
      ))}
      <div className="flex flex-wrap items-center gap-2">{children}</div>
    </form>
  );
}

interface ControlProps<Value = Entry> {
  field: SchemaField;
  entry: Value;
  error?: string;
  onChange: (entry: Entry) => void;
}

function getLabel({ label, required }: SchemaField): string {
  return required ? label : `${label} (optional)`;
}

function Control(props: ControlProps): ReactNode {
  const { field, entry, error, onChange } = props;
  const hint = field.description;
  if (typeof entry === 'boolean') {
    return <Checkbox label={field.label} hint={hint} checked={entry} onChange={onChange} />;
  }
  if (Array.isArray(entry)) {
    const Picker = field.kind === 'choice' ? OneChoice : ManyChoices;
    return <Picker {...props} entry={entry} />;
  }

  const text = { label: getLabel(field), hint, error, value: entry, onChange };
  if (field.kind === 'json') {
    const placeholder = field.schema.type === 'array' ? 'JSON, such as ["a", "b"]' : 'JSON';
    return <TextArea {...text} mono rows={2} placeholder={placeholder} />;
  }
  if (field.kind !== 'text') return <TextField {...text} inputMode="decimal" />;
  if (field.schema.format === 'date') return <TextField {...text} type="date" />;
  return <TextArea {...text} rows={1} onKeyDown={submitOnEnter} />;
}

/** Most values are a single line, so Enter submits and Shift+Enter inserts a line break. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function OneChoice({ field, entry, error, onChange }: ControlProps<number[]>): ReactNode {
  const options = field.choices.map(({ label }, index) => ({ value: String(index), label }));
  return (
    <Select
      label={getLabel(field)}
      hint={field.description}
      error={error}
      value={entry.join()}
      options={[{ value: '', label: field.required ? 'Choose…' : 'Not set' }, ...options]}
      onChange={(position) => onChange(position === '' ? [] : [Number(position)])}
    />
  );
}

function ManyChoices({ field, entry, error, onChange }: ControlProps<number[]>): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 font-medium">{getLabel(field)}</legend>
      {field.choices.map(({ label }, index) => (
        <Checkbox
          key={index}
          label={label}
          checked={entry.includes(index)}
          onChange={(isChecked) =>
            onChange(isChecked ? [...entry, index] : entry.filter((other) => other !== index))
          }
        />
      ))}
      {error ? (
        <p role="alert" className="text-xs text-danger">
          {error}
        </p>
      ) : (
        <p className="text-xs text-muted">{field.description}</p>
      )}
    </fieldset>
  );
}
