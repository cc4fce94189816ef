import type { ReactNode } from 'react';
import type { ServerConfig, ServerStatus } from '../../../shared/servers.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { Switch } from '../../ui/toggle.tsx';
import { updateServer } from './server-actions.ts';

const STATE_BADGES: Record<ServerStatus['state'], { label: string; tone: Tone }> = {
  off: { label: 'Off', tone: 'neutral' },
  starting: { label: 'Starting', tone: 'warning' },
  ready: { label: 'Ready', tone: 'success' },
  failed: { label: 'Failed', tone: 'danger' },
};

export function StateBadge({ status }: { status: ServerStatus }): ReactNode {
  const { label, tone } = STATE_BADGES[status.state];
  return <Badge tone={tone}>{label}</Badge>;
}

export function RunSwitch({ config }: { config: ServerConfig }): ReactNode {
  return (
    <Switch
      hideLabel
      label={`Run ${config.name}`}
      checked={config.enabled}
      onChange={(enabled) => updateServer(config, { enabled })}
    />
  );
}
