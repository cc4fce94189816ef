import { clsx } from 'clsx';
import { RotateCcw } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { DEFAULT_THINKING_LEVELS, type ModelParameters } from '../../../shared/models.ts';
import { IconButton } from '../../ui/button.tsx';
import {
  formatStops,
  NUMBER_PARAMETERS,
  type NumberKey,
  parseParameter,
  parseStops,
  setParameter,
} from './parameters.ts';

export interface ParameterProps {
  parameters: ModelParameters;
  onChange: (parameters: ModelParameters) => void;
}

interface RowProps {
  label: string;
  hint: string;
  error?: string;
  /** Gives the control a line of its own. */
  wide?: boolean;
  /** Absent while the parameter is unset. */
  onReset?: () => void;
  children: (control: { id: string; 'aria-describedby': string }) => ReactNode;
}

function ParameterRow({ label, hint, error, wide, onReset, children }: RowProps): ReactNode {
  const id = useId();
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <div
          id={`${id}-note`}
          role={error ? 'alert' : undefined}
          className={clsx('text-xs', error ? 'text-danger' : 'text-muted')}
        >
          {error ?? hint}
        </div>
      </div>
      <IconButton
        icon={RotateCcw}
        size="sm"
        label={`Reset ${label}`}
        className={clsx(!onReset && 'invisible')}
        onClick={() => {
          onReset?.();
          document.getElementById(id)?.focus();
        }}
      />
      <div className={clsx('flex', wide ? 'w-full' : 'w-24')}>
        {children({ id, 'aria-describedby': `${id}-note` })}
      </div>
    </div>
  );
}

/**
 * Keeps the input text while `stored` is the value parsed from it. "0." thus survives on the way to
 * "0.5", whereas a preset or a profile replaces it.
 */
function useInputText(stored: string): [string, (text: string, stored: string) => void] {
  const [input, setInput] = useState({ text: stored, stored });
  if (input.stored !== stored) setInput({ text: stored, stored });
  return [input.text, (text, next) => setInput({ text, stored: next })];
}

export function NumberField(props: ParameterProps & { name: NumberKey }): ReactNode {
  const { name, parameters, onChange } = props;
  const stored = String(parameters[name] ?? '');
  const [text, setText] = useInputText(stored);
  const { error } = parseParameter(name, text);

  // Invalid text unsets the parameter; otherwise typing "25" would leave the value 2.
  function handleChange(next: string): void {
    const { value } = parseParameter(name, next);
    setText(next, String(value ?? ''));
    if (value !== parameters[name]) onChange(setParameter(parameters, name, value));
  }

  return (
    <ParameterRow
      {...NUMBER_PARAMETERS[name]}
      error={error}
      onReset={text ? () => handleChange('') : undefined}
    >
      {(control) => (
        <input
          {...control}
          aria-invalid={error !== undefined}
          inputMode="decimal"
          placeholder="Auto"
          className="input text-right tabular-nums"
          value={text}
          onChange={(event) => handleChange(event.target.value)}
          onBlur={() => error ?? setText(stored, stored)}
        />
      )}
    </ParameterRow>
  );
}

export function StopField({ parameters, onChange }: ParameterProps): ReactNode {
  const [text, setText] = useInputText(formatStops(parameters.stop));

  function handleChange(next: string): void {
    const stops = parseStops(next);
    setText(next, formatStops(stops));
    onChange(setParameter(parameters, 'stop', stops));
  }

  return (
    <ParameterRow
      wide
      label="Stop sequences"
      hint={String.raw`Each line ends a reply. Write a line break as \n.`}
      onReset={text ? () => handleChange('') : undefined}
    >
      {(control) => (
        <textarea
          {...control}
          spellCheck={false}
          placeholder="None"
          className="field-sizing-content input resize-none not-placeholder-shown:font-mono"
          value={text}
          onChange={(event) => handleChange(event.target.value)}
        />
      )}
    </ParameterRow>
  );
}

export function ThinkingField(props: ParameterProps & { levels?: string[] }): ReactNode {
  const { parameters, onChange, levels = DEFAULT_THINKING_LEVELS } = props;
  const { thinking } = parameters;
  // A level that was set for another model stays visible until it is changed.
  const options = thinking && !levels.includes(thinking) ? [...levels, thinking] : levels;
  const choose = (level: string): void =>
    onChange(setParameter(parameters, 'thinking', level || undefined));

  return (
    <ParameterRow
      label="Thinking"
      hint="Whether and how hard a model that can think does so."
      onReset={thinking ? () => choose('') : undefined}
    >
      {(control) => (
        <select
          {...control}
          className="input items-center"
          value={thinking ?? ''}
          onChange={(event) => choose(event.target.value)}
        >
          <option value="">Auto</option>
          {options.map((level) => (
            <option key={level} value={level}>
              {level.charAt(0).toUpperCase() + level.slice(1)}
            </option>
          ))}
        </select>
      )}
    </ParameterRow>
  );
}
