import type { ReactNode } from 'react';
import type { Automation } from '../../../shared/automations.ts';
import { invoke } from '../../api.ts';
import { Switch } from '../../ui/toggle.tsx';

/** Invisible for a manual trigger, which has no enabled state. */
export function EnabledSwitch({
  automation: { id, ...draft },
}: {
  automation: Automation;
}): ReactNode {
  return (
    <Switch
      hideLabel
      label={`${draft.name} is on`}
      className={draft.trigger.kind === 'manual' ? 'invisible' : undefined}
      checked={draft.enabled}
      onChange={(enabled) => void invoke('automations.save', { id, draft: { ...draft, enabled } })}
    />
  );
}
