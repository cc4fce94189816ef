import type { ReactNode } from 'react';
import type { TransportConfig } from '../../../shared/servers.ts';
import { formatCommand } from '../../ui/format.ts';
import { VisibleText } from '../../ui/visible-text.tsx';

/** For reading, not for running: secrets are placeholders, and the executable has no directory. */
export function LaunchSummary({ launch }: { launch: TransportConfig }): ReactNode {
  if (launch.kind === 'remote') return <VisibleText text={launch.url} />;
  return (
    <VisibleText text={formatCommand([launch.command.replace(/^.*[/\\]/, ''), ...launch.args])} />
  );
}
