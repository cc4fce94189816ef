import { type ReactNode, useState } from 'react';
import type { ChatOptions } from '../../../shared/chat.ts';
import { updateChatOptions } from '../../state/chat-options.ts';
import { useEffectiveModel } from '../../state/models.ts';
import { Button } from '../../ui/button.tsx';
import { TextArea } from '../../ui/field.tsx';
import { Switch } from '../../ui/toggle.tsx';
import { NumberField, type ParameterProps, StopField, ThinkingField } from './parameter-fields.tsx';
import {
  type NumberKey,
  PRESETS,
  REPETITION_KEYS,
  SAMPLING_KEYS,
  usesPreset,
  applyPreset,
} from './parameters.ts';
import { ProfileBar } from './profile-bar.tsx';

interface Props {
  chatId: string | null;
  options: ChatOptions;
}

export function TuningPanel({ chatId, options }: Props): ReactNode {
  const model = useEffectiveModel(options.model);
  // Invalid text exists only in a field's local state, so a reset remounts the fields.
  const [resetCount, setResetCount] = useState(0);
  const update = (patch: Partial<ChatOptions>): void => updateChatOptions(chatId, patch);
  const parameterProps: ParameterProps = {
    parameters: options.parameters,
    onChange: (parameters) => update({ parameters }),
  };
  const renderFields = (names: NumberKey[]): ReactNode =>
    names.map((name) => (
      <NumberField key={`${name} ${resetCount}`} name={name} {...parameterProps} />
    ));

  function reset(): void {
    update({ parameters: {} });
    setResetCount(resetCount + 1);
  }

  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <ProfileBar chatId={chatId} options={options} onChange={update} />
        <TextArea
          label="System prompt"
          placeholder="Instructions that the model gets before every message"
          rows={2}
          value={options.systemPrompt}
          onChange={(systemPrompt) => update({ systemPrompt })}
        />
        <Switch
          label="Send without earlier turns"
          hint="The model sees each message alone. The chat keeps them all."
          checked={options.withoutHistory}
          onChange={(withoutHistory) => update({ withoutHistory })}
        />
      </div>
      <Group title="Reply">
        {renderFields(['window', 'maxTokens'])}
        <ThinkingField {...parameterProps} levels={model?.thinkingLevels} />
        <StopField {...parameterProps} />
      </Group>
      <Group title="Sampling">
        <Presets {...parameterProps} />
        {renderFields(SAMPLING_KEYS.filter((name) => name !== 'typicalP' || model?.typicalP))}
        {renderFields(REPETITION_KEYS)}
      </Group>
      <Group title="Host">{renderFields(['keepTokens', 'batchSize', 'keepAlive'])}</Group>
      <div className="flex items-center justify-between gap-4 px-4 py-2.5">
        <p className="text-xs text-muted">
          Auto leaves a value to Satchel, the model and its host.
        </p>
        <Button size="sm" onClick={reset}>
          Reset all parameters
        </Button>
      </div>
    </>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-2.5 p-4 pt-3">
      <h2 className="text-xs font-medium text-muted">{title}</h2>
      {children}
    </div>
  );
}

function Presets({ parameters, onChange }: ParameterProps): ReactNode {
  return (
    <fieldset aria-label="Presets" className="flex flex-wrap gap-1.5">
      {Object.entries(PRESETS).map(([name, preset]) => {
        const isSelected = usesPreset(parameters, preset);
        return (
          <Button
            key={name}
            size="sm"
            aria-pressed={isSelected}
            className="grow aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
            onClick={() => onChange(applyPreset(parameters, isSelected ? {} : preset))}
          >
            {name}
          </Button>
        );
      })}
    </fieldset>
  );
}
