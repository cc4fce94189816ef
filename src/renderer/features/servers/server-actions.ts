import type { ServerConfig, ServerView } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { showToast, showSavedToast } from '../../state/toasts.ts';

export function updateServer(config: ServerConfig, patch: Partial<ServerConfig>): Promise<void> {
  return invoke('servers.update', { ...config, ...patch });
}

/** Why `name` cannot be given to a server, if it cannot. `current` is the server that is renamed. */
export function validateServerName(
  name: string,
  servers: ServerView[] = [],
  current?: { name: string },
): string | undefined {
  if (name.trim() === '') return 'Give it a name.';
  const isTaken =
    name.trim() !== current?.name && servers.some(({ config }) => config.name === name.trim());
  return isTaken ? `Another server is already named ${name.trim()}.` : undefined;
}

export function restartServer({ id }: ServerConfig): Promise<void> {
  return invoke('servers.restart', { id });
}

/** Copies the servers in `ids`, or all servers. */
export async function copyServers(ids?: string[]): Promise<void> {
  await navigator.clipboard.writeText(await invoke('import.exportText', { ids }));
  showToast({ message: 'Copied as JSON, without secrets' });
}

export async function saveServers(): Promise<void> {
  showSavedToast(await invoke('import.exportFile', {}));
}
