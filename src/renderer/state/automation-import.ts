import { create } from 'zustand';
import type { AutomationSource } from '../../shared/api/automations.ts';
import { listen } from '../api.ts';
import { navigate } from './navigation.ts';

// Imports are queued, so that a new one never replaces the preview that the user is accepting.
const useQueue = create<AutomationSource[]>(() => []);

export function usePendingImport(): AutomationSource | undefined {
  return useQueue((queue) => queue[0]);
}

export function queueAutomationImport(source: AutomationSource): void {
  useQueue.setState((queue) => [...queue, source], true);
}

export function closePendingImport(): void {
  useQueue.setState((queue) => queue.slice(1), true);
}

listen('automation.offered', (source) => {
  queueAutomationImport(source);
  navigate({ page: 'automations' });
});
