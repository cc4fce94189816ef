import { useEffect } from 'react';
import type { Release } from '../../shared/api/app.ts';
import { invoke } from '../api.ts';
import { useCommand } from './commands.ts';
import { useSettings } from './settings.ts';
import { showToast } from './toasts.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Checks on command and, if `checkForUpdates` is enabled, at startup and then daily. */
export function useUpdateChecks(): void {
  const { checkForUpdates } = useSettings();
  useCommand('help.updates', checkForUpdate);
  useEffect(() => {
    if (!checkForUpdates) return;
    void checkInBackground();
    const timer = setInterval(checkInBackground, DAY_MS);
    return () => clearInterval(timer);
  }, [checkForUpdates]);
}

async function checkForUpdate(): Promise<void> {
  const release = await invoke('app.newerRelease');
  if (release) showReleaseToast(release);
  else showToast({ message: 'Satchel is up to date.' });
}

/** Ignores errors: being offline is common, and the user did not request this check. */
async function checkInBackground(): Promise<void> {
  const release = await invoke('app.newerRelease').catch(() => undefined);
  if (release) showReleaseToast(release);
}

function showReleaseToast({ version, url }: Release): void {
  showToast({
    message: `Satchel ${version} is available.`,
    action: { label: 'Open its page', run: () => invoke('app.openLink', { url }) },
  });
}
