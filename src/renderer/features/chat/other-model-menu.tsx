import { Globe, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message } from '../../../shared/messages.ts';
import { invoke } from '../../api.ts';
import { useModels } from '../../state/models.ts';
import { IconButton } from '../../ui/button.tsx';
import { Menu, type MenuEntry } from '../../ui/menu.tsx';

export function OtherModelMenu({ message }: { message: Message }): ReactNode {
  const items = useModels().flatMap(({ host, models }): MenuEntry[] => {
    const choices = models
      .filter(({ hostId, name }) => hostId !== message.model?.hostId || name !== message.model.name)
      .map(({ hostId, name, remote }) => ({
        label: remote ? `${name} (leaves this computer)` : name,
        icon: remote ? Globe : undefined,
        onSelect: () =>
          invoke('runs.regenerate', { messageId: message.id, model: { hostId, name } }),
      }));
    return choices.length > 0 ? [{ heading: host.name }, ...choices] : [];
  });
  if (items.length === 0) return null;
  const trigger = <IconButton size="sm" icon={Shuffle} label="Regenerate with another model" />;
  return <Menu trigger={trigger} items={items} align="end" />;
}
