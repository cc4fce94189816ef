import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChatOptions } from '../../../shared/chat.ts';
import { invoke } from '../../api.ts';
import { useCommand } from '../../state/commands.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { Button } from '../../ui/button.tsx';
import { createLazyComponent } from '../../ui/lazy-component.tsx';
import { Popover } from '../../ui/popover.tsx';
import { useRequestKey } from './request-key.ts';
import { useDebouncedValue } from './use-debounced-value.ts';

const ToolsPanel = createLazyComponent(async () => (await import('./tools-panel.tsx')).ToolsPanel);

interface Props {
  chatId: string | null;
  options: ChatOptions;
}

export function ToolsButton({ chatId, options }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('composer.tools', () => setOpen(!open));
  const key = useDebouncedValue(useRequestKey(chatId, options));
  const count = useAsyncState(
    async () => key && invoke('runs.toolCount', options.tools),
    key,
  ).value;

  const trigger = (
    <Button variant="ghost" size="sm" icon={Wrench}>
      Tools <span className="font-normal tabular-nums">{count}</span>
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label="Tools"
      side="top"
      open={open}
      onOpenChange={setOpen}
      className="flex w-104 flex-col"
    >
      <ToolsPanel chatId={chatId} options={options} />
    </Popover>
  );
}
