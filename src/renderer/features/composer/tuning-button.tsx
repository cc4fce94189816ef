import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useChatOptions } from '../../state/chat-options.ts';
import { useCommand } from '../../state/commands.ts';
import { useProfiles } from '../../state/profiles.ts';
import { Button } from '../../ui/button.tsx';
import { createLazyComponent } from '../../ui/lazy-component.tsx';
import { Popover } from '../../ui/popover.tsx';

const TuningPanel = createLazyComponent(
  async () => (await import('./tuning-panel.tsx')).TuningPanel,
);

export function TuningButton({ chatId }: { chatId: string | null }): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('chat.tuning', () => setOpen(!open));
  const options = useChatOptions(chatId);
  const profile = useProfiles().value?.find(({ id }) => id === options.profileId);
  const { systemPrompt, parameters, withoutHistory } = options;
  const isCustomized = systemPrompt !== '' || withoutHistory || Object.keys(parameters).length > 0;

  const trigger = (
    <Button
      variant="ghost"
      size="sm"
      icon={SlidersHorizontal}
      aria-label={profile ? `Tuning: ${profile.name}` : 'Tuning'}
    >
      <span className="max-w-32 truncate">{profile?.name ?? 'Tuning'}</span>
      {isCustomized && <span className="size-1.5 rounded-full bg-accent" />}
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Tuning" align="end" open={open} onOpenChange={setOpen}>
      <div className="max-h-[calc(100vh-5rem)] w-124 max-w-full divide-y overflow-y-auto">
        <TuningPanel key={chatId} chatId={chatId} options={options} />
      </div>
    </Popover>
  );
}
