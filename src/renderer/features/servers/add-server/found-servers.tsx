import { type ReactNode, useEffect } from 'react';
import { invoke } from '../../../api.ts';
import { openFoundServers } from '../../../state/add-server.ts';
import { useAsyncState } from '../../../state/async-state.ts';
import { updateSettings, useSettings } from '../../../state/settings.ts';
import { Button } from '../../../ui/button.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Notice } from '../../../ui/notice.tsx';

function dismissNotice(): Promise<void> {
  return updateSettings({ offeredFoundServers: true });
}

function reviewFoundServers(): Promise<void> {
  openFoundServers();
  return dismissNotice();
}

function FoundServers(): ReactNode {
  const { value } = useAsyncState(() => invoke('import.find'));
  const found = value?.servers.filter(({ existing }) => !existing);
  const isEmpty = found?.length === 0;

  useEffect(() => {
    if (isEmpty) void dismissNotice();
  }, [isEmpty]);

  if (!found || isEmpty) return null;
  const apps = new Intl.ListFormat('en').format(
    new Set(found.flatMap(({ foundIn = [] }) => foundIn)),
  );
  return (
    <Notice
      tone="info"
      message={`You have ${formatCount(found.length, 'server')} in ${apps}.`}
      action={{ label: 'Review and add', run: reviewFoundServers }}
    >
      <Button size="sm" variant="ghost" onClick={dismissNotice}>
        Not now
      </Button>
    </Notice>
  );
}

/** Offers the servers of other apps until the user has answered once. */
export function FoundServersNotice(): ReactNode {
  return useSettings().offeredFoundServers ? null : <FoundServers />;
}
