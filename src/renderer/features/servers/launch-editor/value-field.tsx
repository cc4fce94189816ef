import { type ReactNode, useRef } from 'react';
import { resolveText, toPlaceholder } from '../../../../shared/secrets.ts';
import { TextArea, TextField } from '../../../ui/field.tsx';
import {
  type LaunchForm,
  listSecretNames,
  markPlain,
  markSecret,
  type SetText,
} from './launch-form.ts';
import { SecretToggle, type SecretToggleProps } from './secret-toggle.tsx';

export interface EditorProps {
  form: LaunchForm;
  onChange: (form: LaunchForm) => void;
  /** Whether secrets are shown instead of masked. */
  isRevealed: boolean;
  /** The tokens of fields that are filled in elsewhere, which cannot be part of a secret. */
  tokens: string[];
}

interface ValueFieldProps {
  editor: EditorProps;
  label: string;
  text: string;
  setText: SetText;
  /** What a new secret is named after. */
  hint: string;
  error?: string;
  isMultiline?: boolean;
}

interface SecretProps {
  editor: EditorProps;
  name: string;
  label: string;
}

function SecretInput({ editor, name, label, error }: SecretProps & { error?: string }): ReactNode {
  const { form, onChange, isRevealed } = editor;
  const secret = form.secrets[name] ?? {};
  return (
    <TextField
      mono
      hideLabel
      label={label}
      error={error}
      type={isRevealed ? 'text' : 'password'}
      placeholder={secret.value === undefined ? 'Needs a value' : undefined}
      className="flex-1"
      value={secret.value ?? ''}
      onChange={(value) =>
        onChange({ ...form, secrets: { ...form.secrets, [name]: { ...secret, value } } })
      }
    />
  );
}

function getUnlockProps({
  editor: { form, onChange },
  name,
  label,
}: SecretProps): SecretToggleProps {
  const { isPermanent, value } = form.secrets[name] ?? {};
  const disabled = isPermanent || value === undefined;
  return {
    subject: label,
    isSecret: true,
    disabled,
    onClick: () => onChange(markPlain(form, name)),
  };
}

/** One argument, variable, header or URL: masked if it is secret, else with a row for each secret in it. */
export function ValueField(props: ValueFieldProps): ReactNode {
  const { editor, label, text, setText, hint, error, isMultiline } = props;
  const { form, onChange, tokens } = editor;
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const names = listSecretNames(form, text);
  const secretName = names.find((name) => text === toPlaceholder(name));

  function changeText(next: string): void {
    const plainTexts = form.plainTexts.includes(text)
      ? [...form.plainTexts, next]
      : form.plainTexts;
    onChange(setText({ ...form, plainTexts }, next));
  }

  function markSelection(): void {
    const [start, end] = [input.current?.selectionStart ?? 0, input.current?.selectionEnd ?? 0];
    onChange(markSecret(form, setText, { text, hint, ...(end > start && { start, end }) }));
  }

  const resolved = resolveText(text, form.secrets);
  const isIncomplete = [...tokens, ...names.map(toPlaceholder)].some((token) =>
    resolved.includes(token),
  );
  const control = {
    ref: input,
    label,
    error,
    value: text,
    onChange: changeText,
    className: 'flex-1',
  };
  const plainInput = isMultiline ? (
    <TextArea mono hideLabel rows={1} {...control} />
  ) : (
    <TextField mono hideLabel {...control} />
  );
  const toggleProps = secretName
    ? getUnlockProps({ editor, name: secretName, label })
    : { subject: label, isSecret: false, disabled: isIncomplete, onClick: markSelection };
  const spans = secretName
    ? []
    : names.map((name) => ({ editor, name, label: `${name} in ${label}` }));
  return (
    <div className="flex min-w-0 flex-3 flex-col gap-1.5">
      <div className="flex items-start gap-1.5">
        {secretName ? (
          <SecretInput editor={editor} name={secretName} label={label} error={error} />
        ) : (
          plainInput
        )}
        <SecretToggle {...toggleProps} />
      </div>
      {spans.map((span) => (
        <div key={span.name} className="flex items-start gap-1.5 pl-3">
          <code className="max-w-1/2 truncate py-1.5 text-xs/5 text-muted">
            {toPlaceholder(span.name)}
          </code>
          <SecretInput {...span} />
          <SecretToggle {...getUnlockProps(span)} />
        </div>
      ))}
    </div>
  );
}
