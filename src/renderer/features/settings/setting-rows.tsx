import { type ComponentProps, type ReactNode, useState } from 'react';
import type { Settings } from '../../../shared/settings.ts';
import { updateSettings, useSettings } from '../../state/settings.ts';
import { Select, TextField } from '../../ui/field.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { Row } from '../../ui/page.tsx';
import { Switch } from '../../ui/toggle.tsx';

type FlagName = {
  [Name in keyof Settings]-?: Settings[Name] extends boolean ? Name : never;
}[keyof Settings];

export function SwitchSetting(props: { name: FlagName; label: string; hint?: string }): ReactNode {
  const { name, ...caption } = props;
  const checked = useSettings()[name];
  return (
    <Switch
      {...caption}
      checked={checked}
      onChange={(isEnabled) => updateSettings({ [name]: isEnabled })}
    />
  );
}

export function ChoiceSetting<Value extends string>(
  props: ComponentProps<typeof Select<Value>>,
): ReactNode {
  return (
    <Row title={props.label}>
      <Select {...props} hideLabel className="-my-1 w-32" />
    </Row>
  );
}

interface TextSettingProps extends Pick<ComponentProps<'input'>, 'placeholder' | 'inputMode'> {
  label: string;
  hint: string;
  className: string;
  savedText: string;
  /** Returns the change to apply, or a validation error. */
  parse: (text: string) => Partial<Settings> | string;
}

/** Saves on Enter or blur, so that incomplete input never takes effect. */
export function TextSetting({ hint, savedText, parse, ...field }: TextSettingProps): ReactNode {
  const [input, setInput, resetInput] = useFormState(`setting:${field.label}`, savedText);
  const [error, setError] = useState<string>();

  async function save(): Promise<void> {
    const result = parse(input.trim());
    if (typeof result === 'string') return setError(result);
    setError(undefined);
    if (input !== savedText) await updateSettings(result);
    resetInput();
  }

  return (
    <Row title={field.label} hint={hint}>
      <TextField
        {...field}
        hideLabel
        value={input}
        error={error}
        onChange={setInput}
        onBlur={save}
        onKeyDown={(event) => event.key === 'Enter' && save()}
      />
    </Row>
  );
}
