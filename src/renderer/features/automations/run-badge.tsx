import type { ReactNode } from 'react';
import type { AutomationRun } from '../../../shared/automations.ts';
import { useRun } from '../../state/runs.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';

const BADGES: Record<AutomationRun['state'], [Tone, string]> = {
  running: ['accent', 'Running'],
  done: ['success', 'Finished'],
  failed: ['danger', 'Failed'],
  cancelled: ['neutral', 'Cancelled'],
  interrupted: ['warning', 'Cut off'],
};

export function RunBadge({ run }: { run: AutomationRun }): ReactNode {
  const inputRequest = useRun(run.id)?.inputRequests[0];
  const [tone, label] = BADGES[run.state];
  if (!inputRequest) return <Badge tone={tone}>{label}</Badge>;
  return (
    <Badge tone="warning">
      {inputRequest.kind === 'approval' ? 'Needs approval' : 'Needs an answer'}
    </Badge>
  );
}
