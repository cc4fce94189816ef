import { create } from 'zustand';
import type { ServerCandidate } from '../../shared/server-candidates.ts';
import { listen, getFilePath } from '../api.ts';

/** What the Add-server dialog shows. */
export type ImportSource =
  | { kind: 'text'; text: string; isFromLink?: boolean }
  | { kind: 'file'; path: string; reuseSecrets?: boolean }
  | { kind: 'found' }
  | { kind: 'candidate'; title: string; candidate: ServerCandidate };

// A link that arrives while the dialog is open waits, so it never changes what is being accepted.
const useQueue = create<{ id: string; source: ImportSource }[]>(() => []);

export function useAddServerRequest(): { id: string; source: ImportSource } | undefined {
  return useQueue((queue) => queue[0]);
}

export function reviewServers(source: ImportSource): void {
  const isSame = (other: ImportSource): boolean => JSON.stringify(other) === JSON.stringify(source);
  if (useQueue.getState().some((request) => isSame(request.source))) return;
  useQueue.setState((queue) => [...queue, { id: crypto.randomUUID(), source }], true);
}

export function openAddServer(): void {
  reviewServers({ kind: 'text', text: '' });
}

export function openAddServerFile(file: File): void {
  reviewServers({ kind: 'file', path: getFilePath(file) });
}

export function openFoundServers(): void {
  reviewServers({ kind: 'found' });
}

export function closeAddServer(): void {
  useQueue.setState((queue) => queue.slice(1), true);
}

listen('import.offered', (opened) =>
  reviewServers(
    'path' in opened ? { kind: 'file', ...opened } : { kind: 'text', isFromLink: true, ...opened },
  ),
);
