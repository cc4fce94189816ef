import { type ReactNode, useMemo, useState } from 'react';
import type { AutomationRun, AutomationView } from '../../../shared/automations.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { navigate } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { formatDate, formatDuration } from '../../ui/format.ts';
import { LoadState } from '../../ui/load-state.tsx';
import { Rows } from '../../ui/page.tsx';
import { RunBadge } from './run-badge.tsx';

const PAGE_SIZE = 50;

export function RunList({ view }: { view: AutomationView }): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const query = useMemo(() => ({ id: view.automation.id, limit }), [view, limit]);
  const state = useAsyncState(() => invoke('automations.runs', query), query);
  const runs = state.value;

  if (!runs) return <LoadState state={state} />;
  if (runs.length === 0) return <p className="text-muted">It has not run yet.</p>;
  return (
    <>
      <Rows label="Runs">
        {runs.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </Rows>
      {runs.length === limit && (
        <Button variant="ghost" className="self-center" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show older
        </Button>
      )}
    </>
  );
}

function RunRow({ run }: { run: AutomationRun }): ReactNode {
  return (
    <li className="relative flex items-center gap-3 first:rounded-t-lg last:rounded-b-lg hover:bg-hover">
      <button
        type="button"
        className="min-w-0 flex-1 rounded-sm text-left after:absolute after:inset-0"
        onClick={() => navigate({ page: 'chat', chatId: run.id })}
      >
        <span className="block font-medium">{formatDate(run.startedAt)}</span>
        {run.cause && <span className="block text-xs wrap-anywhere text-muted">{run.cause}</span>}
      </button>
      {run.endedAt && (
        <span className="text-xs text-muted tabular-nums">
          {formatDuration(run.endedAt - run.startedAt)}
        </span>
      )}
      <RunBadge run={run} />
    </li>
  );
}
