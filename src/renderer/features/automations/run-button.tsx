import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AutomationView } from '../../../shared/automations.ts';
import { invoke } from '../../api.ts';
import { Button } from '../../ui/button.tsx';

export function RunButton({ view }: { view: AutomationView }): ReactNode {
  const { id } = view.automation;
  const isBusy = view.isQueued || view.runningChatId !== undefined;
  return (
    <Button
      size="sm"
      icon={isBusy ? Square : Play}
      onClick={() => invoke(isBusy ? 'automations.cancel' : 'automations.run', { id })}
    >
      {isBusy ? 'Cancel run' : 'Run now'}
    </Button>
  );
}
