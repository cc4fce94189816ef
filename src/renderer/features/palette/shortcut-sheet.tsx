import type { ReactNode } from 'react';
import { commands, menuNames } from '../../../shared/commands.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Kbd } from '../../ui/kbd.tsx';

const commandsWithShortcut = commands.filter(({ accelerator }) => accelerator);
const groups = [
  ...menuNames.map((name) => ({
    name,
    keys: commandsWithShortcut.filter(({ menu }) => menu === name),
  })),
  {
    name: 'Writing',
    keys: [
      { title: 'Send', accelerator: 'Enter' },
      { title: 'New line', accelerator: 'Shift+Enter' },
      { title: 'Use a server’s prompt', accelerator: '/' },
      { title: 'Attach a server’s resource', accelerator: '@' },
    ],
  },
];

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" size="lg" onClose={onClose}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <div tabIndex={0} className="columns-2xs gap-10 outline-none">
        {groups.map(({ name, keys }) => (
          <section key={name} className="break-inside-avoid pb-4">
            <h3 className="mb-1 text-xs font-medium text-muted">{name}</h3>
            <dl>
              {keys.map(({ title, accelerator }) => (
                <div key={title} className="flex h-6.5 items-center justify-between gap-3">
                  <dt className="truncate">{title}</dt>
                  <dd className="flex">{accelerator && <Kbd keys={accelerator} />}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
