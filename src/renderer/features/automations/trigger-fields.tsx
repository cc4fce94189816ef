import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { changeKindSchema, type Trigger, triggerSchema } from '../../../shared/automations.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { Button } from '../../ui/button.tsx';
import { Select, TextField } from '../../ui/field.tsx';
import { formatDate } from '../../ui/format.ts';
import { Checkbox } from '../../ui/toggle.tsx';

const TRIGGER_KINDS: Record<
  Trigger['kind'],
  { label: string; initialValue: Trigger; validationError?: string }
> = {
  manual: { label: 'By hand', initialValue: { kind: 'manual' } },
  interval: {
    label: 'At an interval',
    initialValue: { kind: 'interval', minutes: 60 },
    validationError: 'The interval is a whole number of minutes, up to a year.',
  },
  daily: {
    label: 'At a time of day',
    initialValue: { kind: 'daily', time: '08:00', weekdaysOnly: false },
    validationError: 'Give a time.',
  },
  cron: { label: 'By a cron expression', initialValue: { kind: 'cron', expression: '0 9 * * 1' } },
  folder: {
    label: 'When a folder changes',
    initialValue: { kind: 'folder', path: '', on: ['created'] },
    validationError: 'Tick at least one kind of change.',
  },
};

interface Props<Kind extends Trigger['kind'] = Trigger['kind']> {
  trigger: Extract<Trigger, { kind: Kind }>;
  onChange: (trigger: Trigger) => void;
}

export function getTriggerError(trigger: Trigger): string | undefined {
  return triggerSchema.safeParse(trigger).success
    ? undefined
    : TRIGGER_KINDS[trigger.kind].validationError;
}

export function TriggerFields({ trigger, onChange }: Props): ReactNode {
  // Keeps what was typed for each kind while another kind is selected.
  const [previousTriggers, setPreviousTriggers] = useState<
    Partial<Record<Trigger['kind'], Trigger>>
  >({});

  function selectKind(kind: Trigger['kind']): void {
    setPreviousTriggers({ ...previousTriggers, [trigger.kind]: trigger });
    onChange(previousTriggers[kind] ?? TRIGGER_KINDS[kind].initialValue);
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-2">
        <Select
          label="Runs"
          className="w-52"
          value={trigger.kind}
          options={Object.values(TRIGGER_KINDS).map(({ label, initialValue }) => ({
            value: initialValue.kind,
            label,
          }))}
          onChange={selectKind}
        />
        {trigger.kind === 'interval' && <IntervalFields trigger={trigger} onChange={onChange} />}
        {trigger.kind === 'daily' && <DailyFields trigger={trigger} onChange={onChange} />}
        {trigger.kind === 'cron' && (
          <TextField
            label="Expression"
            mono
            className="flex-1"
            value={trigger.expression}
            onChange={(expression) => onChange({ ...trigger, expression })}
          />
        )}
        {trigger.kind === 'folder' && <DirectoryFields trigger={trigger} onChange={onChange} />}
      </div>
      <UpcomingRuns trigger={trigger} />
    </div>
  );
}

function IntervalFields({ trigger, onChange }: Props<'interval'>): ReactNode {
  const [unit, setUnit] = useState(trigger.minutes % 60 === 0 ? '60' : '1');
  const [count, setCount] = useState(String(trigger.minutes / Number(unit)));

  function updateInterval(nextCount: string, nextUnit: string): void {
    setCount(nextCount);
    setUnit(nextUnit);
    onChange({ ...trigger, minutes: Number(nextCount) * Number(nextUnit) });
  }

  const units = [
    { value: '1', label: 'minutes' },
    { value: '60', label: 'hours' },
  ];
  return (
    <>
      <TextField
        label="Every"
        inputMode="numeric"
        className="w-20"
        value={count}
        onChange={(text) => updateInterval(text, unit)}
      />
      <Select
        label="Unit"
        hideLabel
        value={unit}
        options={units}
        onChange={(next) => updateInterval(count, next)}
      />
    </>
  );
}

function DailyFields({ trigger, onChange }: Props<'daily'>): ReactNode {
  return (
    <>
      <TextField
        label="Time"
        type="time"
        value={trigger.time}
        onChange={(time) => onChange({ ...trigger, time })}
      />
      <Checkbox
        label="Weekdays only"
        className="mb-1.5 ml-2"
        checked={trigger.weekdaysOnly}
        onChange={(weekdaysOnly) => onChange({ ...trigger, weekdaysOnly })}
      />
    </>
  );
}

function DirectoryFields({ trigger, onChange }: Props<'folder'>): ReactNode {
  async function pickDirectory(): Promise<void> {
    const path = await invoke('app.pickDirectory');
    if (path) onChange({ ...trigger, path });
  }

  const { options } = changeKindSchema;
  return (
    <>
      <TextField
        label="Folder"
        mono
        className="flex-1"
        value={trigger.path}
        onChange={(path) => onChange({ ...trigger, path })}
      />
      <Button icon={FolderOpen} onClick={pickDirectory}>
        Choose
      </Button>
      <div className="flex w-full gap-4 pt-1">
        {options.map((kind) => (
          <Checkbox
            key={kind}
            label={`Files ${kind}`}
            checked={trigger.on.includes(kind)}
            onChange={(isChecked) =>
              onChange({
                ...trigger,
                on: options.filter((other) =>
                  other === kind ? isChecked : trigger.on.includes(other),
                ),
              })
            }
          />
        ))}
      </div>
    </>
  );
}

function UpcomingRuns({ trigger }: Pick<Props, 'trigger'>): ReactNode {
  const { value: times = [], errorInfo } = useAsyncState(
    () => invoke('automations.upcoming', trigger),
    trigger,
  );
  const next =
    times.length > 0 && `Next runs: ${times.map((time) => formatDate(time)).join(' · ')}`;
  const hint =
    trigger.kind === 'folder' ? 'The paths of the files are added to the first prompt.' : next;
  return (
    <output className={errorInfo ? 'text-xs text-danger' : 'text-xs text-muted'}>
      {getTriggerError(trigger) ?? errorInfo?.message ?? hint}
    </output>
  );
}
