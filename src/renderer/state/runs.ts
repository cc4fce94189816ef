import { create } from 'zustand';
import type { Run } from '../../shared/runs.ts';
import { invoke, listen } from '../api.ts';

const useStore = create<{ runs: Run[] }>(() => ({ runs: [] }));

/** Unchanged runs keep their identity, so that one chat's progress does not re-render another. */
function setRuns(runs: Run[]): void {
  const known = new Map(useStore.getState().runs.map((run) => [JSON.stringify(run), run]));
  useStore.setState({ runs: runs.map((run) => known.get(JSON.stringify(run)) ?? run) });
}

listen('runs.changed', setRuns);
void invoke('runs.list').then(setRuns);

export function useRun(chatId: string | null): Run | undefined {
  return useStore((state) => state.runs.find((run) => run.chatId === chatId));
}
